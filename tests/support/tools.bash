# shellcheck shell=bash
# Other people's programs, for tests/outside and eval. Each is installed once, at a pinned version,
# into a cache of our own; a copy that is already on the machine is never used.

TOOLS=${TOOLS_CACHE:-/var/tmp/hooktally-tools-$(id -u)}
# The package clients need the real home's configuration, and tests replace HOME.
export TOOLS_CLIENT_HOME=${TOOLS_CLIENT_HOME:-$HOME}

# install_once FOLDER COMMAND...: prints FOLDER once COMMAND has filled it.
install_once() {
    local folder=$1
    shift
    mkdir -p "$TOOLS"
    (
        flock 9
        [[ ! -e $folder/.installed ]] || exit 0
        rm -rf "$folder"
        HOME=$TOOLS_CLIENT_HOME "$@" >&2 && touch "$folder/.installed"
    ) 9>"$folder.lock" && echo "$folder"
}

# npm_tool NAME@VERSION: prints the folder that holds its node_modules.
npm_tool() {
    local folder=$TOOLS/npm-${1//[^A-Za-z0-9.]/-}
    install_once "$folder" npm install --prefix "$folder" --ignore-scripts --no-audit --no-fund "$1"
}

# conda_tool NAME=VERSION: prints the folder that holds its bin.
conda_tool() {
    local folder=$TOOLS/conda-${1//[^A-Za-z0-9.]/-}
    install_once "$folder" micromamba create -q -y -p "$folder" --override-channels -c conda-forge "$1"
}
