# What hooktally knows of each program. The build compiles this table into the executables.
# shell/programs/table.h explains every key and word.
#
# A name of several words is a subcommand. An option lists its spellings with "|" between, and rules
# see the last one.

# The shell's own.
export, declare, typeset: {kind: builtin, changes: nothing, roles: silent environment}
cd, chdir, pushd, popd, unset, alias, shift, trap, local, readonly:
  {kind: builtin, changes: nothing, roles: silent}
":, true, false, exit, return, sleep, wait":
  {kind: builtin, marks: no-options, changes: nothing, roles: silent}
set: {kind: builtin, changes: nothing, roles: silent environment, options: {value: -o}}
eval, source, .: {kind: builtin, marks: options-first}
read, mapfile, readarray:
  {kind: builtin, changes: named, options: {value: -d -n -N -p -u, flag: -r -t -a -s}}
echo, print: {kind: text, marks: no-options, changes: nothing, roles: speaks}
printf: {kind: text, marks: options-first, changes: nothing, roles: speaks, options: {value: -v}}
pwd, which: {kind: text, changes: nothing, roles: lists}
whoami, realpath, readlink, type: {kind: text, changes: nothing}
dirname, basename: {kind: text, changes: nothing, roles: speaks}
mktemp: {kind: text, roles: lists, options: {value: -p --suffix, attached: --tmpdir}}
base64:
  kind: text
  changes: named
  roles: shows
  options: {flag: -d|-D|--decode, value: -w|--wrap, read: -i|--input, written: -o|--output}
"test, [, whereis, pgrep, pidof": {marks: no-options, changes: nothing}
man: {options: {helper: -P|--pager}}
? info, tldr, whatis, apropos, help, hash, logger, say, cowsay, figlet, pkill, killall, ldd,
  dpkg, rpm, pacman
: {marks: no-options}

# Reading files.
cat, gcat: {kind: files, operands: read, marks: passes-on unchanged, changes: nothing, roles: shows}
head, tail:
  kind: files
  operands: read
  marks: passes-on
  changes: nothing
  roles: shows
  options: {value: -n|--lines -c|--bytes}
grep, egrep, fgrep, zgrep, ggrep:
  kind: files
  operands: value read
  marks: passes-on selects
  changes: nothing
  roles: shows searches patterns
  options:
    pattern: -e|--regexp -f|--file
    flag: -r|-R|--recursive -l|-L|--files-with-matches|--names-only -q|--quiet|-c|--count|--silent
      -v|--invert-match
    value: -A -B -C -m -d --include --exclude --exclude-dir
rg, ag, ack:
  kind: files
  operands: value read
  marks: recursive passes-on selects
  changes: nothing
  roles: shows searches patterns
  unless: --pre --hostname-bin --pager --output
  options:
    pattern: -e|--regexp -f|--file
    operand: --files
    value: -A -B -C -m|--max-count -g|--glob --iglob -t|--type -T|--type-not -r|--replace -M -j
      --max-depth --sort --color
    flag: -l|--files-with-matches|--names-only -q|--quiet|-c|--count|--silent -v|--invert-match
sed, gsed:
  kind: files
  operands: value read
  marks: passes-on rewrites abbreviates
  changes: named
  language: sed
  roles: shows patterns
  unless: --file
  options: {pattern: -e|--expression -f|--file, attached: -i|-I|--in-place, flag: -n -E -r -z}
sort:
  kind: files
  operands: read
  marks: passes-on
  changes: named
  roles: shows
  options: {written: -o|--output, value: -k -t -S -T, flag: -n -r -u -h -V -f -z}
uniq:
  kind: files
  operands: read written
  marks: passes-on
  changes: named
  roles: shows
  options: {value: -f -s -w, flag: -c -d -u -i}
cut:
  kind: files
  operands: read
  marks: passes-on rewrites
  changes: nothing
  roles: shows
  options: {value: -d -f -c -b}
tr, envsubst: {kind: files, marks: passes-on, changes: nothing, roles: shows patterns}
jq, gojq, jaq:
  kind: files
  operands: value read
  changes: nothing
  roles: shows patterns
  options:
    two-values: --arg --argjson --slurpfile --rawfile
    pattern: -f|--from-file
    value: --indent
yq:
  kind: files
  operands: value read
  roles: shows patterns
  options: {flag: -i|--inplace|--in-place, value: -o -p -I}
less, more: {kind: files, operands: read, changes: named, roles: shows}
most, bat, batcat, zless, uuencode, iconv, view, pv: {kind: files, operands: read}
split: {kind: files, operands: read, options: {helper: --filter}}
nl, tac: {kind: files, operands: read, changes: nothing, roles: shows}
? od, hexdump, hd, hexyl, strings, paste, fold, fmt, pr, column, expand, comm, join, cmp, zcat,
  bzcat, xzcat, base32, basenc, look
: {kind: files, operands: read, changes: nothing}
diff, sdiff, colordiff, delta:
  kind: files
  operands: read
  changes: nothing
  unless: -o --output --pager --diff-program
  options: {flag: -r|--recursive, value: -U -x -I}
xxd:
  kind: files
  operands: read written
  marks: decodes single-dash
  changes: named
  roles: shows
  options: {value: -l -s -c -g}
rev: {kind: files, operands: read, marks: decodes, changes: nothing, roles: shows}
openssl:
  kind: files
  marks: single-dash decodes
  options: {read: --in, written: --out --keyout, value: --key --inkey}
gpg, gpg2, age:
  kind: files
  operands: read
  options: {loaded: -i, written: -o|--output, value: -r|--recipient -u|--local-user --homedir}
ls, gls, eza, exa:
  kind: files
  operands: listed
  marks: prints-names
  changes: nothing
  roles: lists
  options: {flag: -d|--directory, value: -I}
wc, stat, du, df, md5sum, md5, sha1sum, sha256sum, sha512sum, shasum, cksum, lsblk:
  {kind: files, operands: listed, changes: nothing}
file, blkid: {kind: files, operands: listed, changes: named}
tree:
  kind: files
  operands: listed
  changes: named
  options: {value: -L -I -P, written: -o, flag: -a -d}
ssh-add, ssh-copy-id, ssh-keyscan: {}
ssh-keygen: {options: {value: -f -t -b -C -N -R -F}}

# Changing files.
rm, grm, srm:
  kind: files
  operands: deleted
  marks: abbreviates
  changes: named
  options: {flag: -r|-R|--recursive -f|--force -v}
unlink: {kind: files, operands: deleted, changes: named}
shred, gshred, wipe:
  kind: files
  operands: deleted
  options: {value: -n|--iterations -s|--size, flag: -r|--recursive}
rimraf, del-cli, premove:
  {kind: files, operands: deleted, marks: recursive launched, options: {flag: --dry-run}}
trash, trash-put: {kind: files, operands: moved}
rmdir: {kind: files, operands: moved, changes: named}
truncate:
  {kind: files, operands: emptied, changes: named, options: {value: -s|--size -r|--reference}}
tee, sponge:
  kind: files
  operands: written
  marks: passes-on unchanged
  changes: named
  roles: shows
  options: {flag: -a|--append}
touch:
  kind: files
  operands: mode
  changes: named
  roles: creates
  options: {value: -d|--date -r|--reference -t}
mkdir:
  kind: files
  operands: mode
  changes: named
  roles: creates
  options: {flag: -p|--parents, value: -m|--mode}
chmod, gchmod:
  kind: files
  operands: value mode
  marks: abbreviates
  changes: named
  options: {flag: -R|--recursive, pattern: --reference, operand: -x|-w|-r|--mode}
chown, chgrp, chflags:
  kind: files
  operands: value mode
  marks: abbreviates
  options: {flag: -R|--recursive, pattern: --reference}
chattr: {kind: files, operands: value mode, options: {flag: -R|--recursive, operand: -i|-a|--mode}}
setfacl: {kind: files, operands: mode, options: {flag: -R|--recursive, value: -m -x}}
dd, gdd, dcfldd: {kind: files}
patch:
  kind: files
  operands: written read
  options:
    read: -i|--input
    written: -o|--output
    folder: -d|--directory
    value: -p
    flag: --dry-run
apply_patch, applypatch: {kind: files, marks: no-options, changes: named}
sudoedit, vi, vim, nvim, ex, ed, nano, emacs, pico, dos2unix, unix2dos:
  {kind: files, operands: written, options: {value: -c -u --cmd}}
ddrescue: {kind: files, operands: read written}
sd: {kind: files, operands: value value written}
fallocate: {kind: files, operands: written, options: {value: -l|--length -o|--offset}}
gzip, gunzip, bzip2, bunzip2, xz, unxz:
  {kind: files, operands: moved, options: {flag: -k|--keep -c|-t|-l|--stdout -r|--recursive}}
zip: {kind: files, operands: written read, options: {flag: -r|--recursive, value: -x|--exclude -P}}
7z, 7za: {kind: files, operands: value written read, marks: recursive}
unzip: {kind: files, operands: read value, options: {appended: -d, value: -x -P}}
tar, gtar, bsdtar:
  kind: archive
  options:
    value: -f|--file -C|--directory --exclude -T|--files-from -X --strip-components
    helper: -I --use-compress-program --to-command --rsh-command -F --info-script
    flag: -c|-r|-u|--append|--create -x|--extract
cp, gcp:
  kind: copy
  marks: abbreviates
  changes: named
  unless: --recursive --suffix
  options:
    flag: -r|-R|-a|--archive|--recursive -T|--no-target-directory -s|--symbolic-link|--symbolic
      -l|--link -f -p -v
    value: -t|--target-directory -S|--suffix
ditto:
  kind: copy
  marks: abbreviates
  options:
    flag: -r|-R|-a|--archive|--recursive -T|--no-target-directory -s|--symbolic-link|--symbolic
      -l|--link
    value: -t|--target-directory -S|--suffix
mv, gmv:
  kind: copy
  marks: moves abbreviates
  changes: named
  unless: --suffix
  options: {value: -t|--target-directory -S|--suffix, flag: -T|--no-target-directory -f -v}
ln, link:
  kind: copy
  marks: links
  changes: named
  options: {flag: -s|--symbolic -T|-n|--no-target-directory, value: -t|--target-directory}
install:
  kind: copy
  options:
    value: -m|--mode -o|--owner -g|--group -t|--target-directory
    flag: -d|--directory -T|--no-target-directory
rsync:
  kind: copy
  marks: network syncs
  roles: sends
  options:
    flag: -r|-a|--archive|--recursive -n|--list-only|--dry-run
      --del|--delete-before|--delete-during|--delete-delay|--delete-after|--delete-excluded|--delete
    helper: -e|--rsh --rsync-path
    value: --exclude --include --exclude-from --files-from -f|--filter --chmod --chown
      --link-dest --port
scp:
  kind: copy
  marks: network
  roles: sends
  options: {flag: -r|--recursive, value: -i -P -o -F -J -l -c, helper: -S}
find, gfind: {kind: find, marks: no-options, changes: named, roles: lists patterns}
fd, fdfind:
  kind: find
  changes: named
  roles: lists patterns
  options:
    last-code: -x|--exec -X|--exec-batch
    value: -e|--extension -t|--type -d|--max-depth -E|--exclude
    flag: -H -I -i -g

# Disks and the system.
mkfs, mke2fs, mkswap, mkdosfs, mkntfs, newfs, blkdiscard:
  {kind: files, operands: written value, options: {value: -t|--type -L -n -b -O -E -U -m -i -T -s}}
wipefs: {options: {flag: -a|--all -n|--no-act|--dry-run, value: -o|--offset -t}}
sgdisk:
  options:
    flag: -Z|--zap-all -z|--zap -o|--clear -P|--pretend|--dry-run
    value: -d|--delete -n|--new
fdisk, sfdisk, gdisk, cfdisk: {options: {flag: -l|-d|--dump|-J|--json|--list -n|--no-act|--dry-run}}
lvremove, vgremove, pvremove, lvreduce: {options: {flag: -t|--test|--dry-run}}
zfs, zpool: {options: {flag: -n|--dry-run}}
crontab: {options: {flag: -r|--remove, value: -u}}
systemctl: {options: {value: -H|--host -t|--type -p|--property}}
shutdown: {options: {flag: -c|-k|--dry-run}}
kill: {marks: no-options}
iptables, ip6tables: {options: {flag: -F|--flush, value: -t -P|--policy}}

# The network.
curl:
  kind: fetch
  roles: fetches patterns
  options:
    value: -o|--output --output-dir -X|--request -H|--header -u|--user
      -d|--data-binary|--data-ascii|--data-urlencode|--json|-F|--form|--data --data-raw -A -b -e
      -m|--max-time -w|--write-out -x -K -D --connect-timeout --retry --proto --cacert --cert --key
    flag: -O|--remote-name
    uploaded: -T|--upload-file
    written: -c
wget, aria2c:
  kind: fetch
  marks: saves
  roles: fetches patterns
  options:
    value: -O|--output-document|--output -P|--directory-prefix|--output-dir --post-data --body-data
      --method --header -o -T -t -U
    uploaded: --post-file|--body-file
http, https, xh, fetch, curlie, lynx: {kind: fetch, options: {value: -o|--output}}
nc, ncat, netcat:
  {kind: fetch, roles: sends, options: {value: -o|--output, shell: -e|--exec -c|--sh-exec}}
socat: {kind: fetch, marks: single-dash, roles: sends}
iwr, irm, Invoke-WebRequest, Invoke-RestMethod: {kind: fetch, marks: single-dash}

# Wrappers.
sudo, doas, run0, pkexec:
  kind: wrapper
  marks: options-first elevated assigns
  options:
    value: -u|--user -g|--group -C -h|--host -p|--prompt -R -r -t -T -U
    folder: -D|--chdir
    flag: -i|-s|--shell|--login -l|--list|--dry-run
su:
  kind: wrapper
  marks: elevated login after-dashes
  options: {shell: -c|--command, value: -s|--shell -g}
runuser:
  kind: wrapper
  marks: elevated after-dashes options-first
  options: {shell: -c|--command, value: -u|--user -g -s}
gosu, su-exec, chroot, setuidgid:
  {kind: wrapper, own: 1, marks: options-first elevated login, options: {value: --userspec}}
sg: {kind: wrapper, own: 1, marks: options-first one-text, options: {shell: -c}}
env, genv:
  roles: environment
  kind: wrapper
  marks: options-first assigns
  changes: named
  options:
    value: -u|--unset -P
    folder: -C|--chdir
    shell: -S|--split-string
    flag: -i|--ignore-environment
cross-env: {kind: wrapper, marks: options-first assigns launched}
command:
  {kind: wrapper, marks: options-first same-shell, changes: named, options: {flag: -v|-V|--help}}
builtin, noglob, nocorrect: {kind: wrapper, marks: options-first same-shell}
exec: {kind: wrapper, marks: options-first, options: {value: -a}}
nohup, setsid: {kind: wrapper, marks: options-first, roles: detaches}
? busybox, toybox, coreutils, chronic, unbuffer, fakeroot, eatmydata, torsocks, catchsegv, valgrind,
  winpty, rlwrap, nocache, dumb-init, tini, rtk
: {kind: wrapper, marks: options-first}
shx: {kind: wrapper, marks: options-first launched}
timeout, gtimeout:
  kind: wrapper
  own: 1
  marks: options-first
  changes: named
  options: {value: -s|--signal -k|--kill-after}
taskset, chrt, setarch, faketime, repeat, envdir: {kind: wrapper, own: 1, marks: options-first}
flock:
  kind: wrapper
  own: 1
  marks: options-first
  options: {shell: -c|--command, value: -w|--wait|--timeout -E}
nice, ionice:
  kind: wrapper
  marks: options-first
  changes: named
  options: {value: -n|--adjustment|--classdata -c|--class}
time, gtime:
  kind: wrapper
  marks: options-first
  changes: named
  options: {value: -f|--format, written: -o|--output}
stdbuf: {kind: wrapper, marks: options-first, options: {value: -i|--input -o|--output -e|--error}}
strace, ltrace, dtruss:
  {kind: wrapper, marks: options-first, options: {written: -o, value: -e -s -p -u -E -P}}
? caffeinate, cpulimit, xvfb-run, proxychains, sshpass, unshare, nsenter, firejail, prlimit,
  setpriv, numactl, arch, systemd-run, systemd-inhibit, sandbox-exec
: kind: wrapper
  marks: options-first
  options: {value: -t|--target -l|--limit -f -p|--property -s --unit --uid}
watch, entr: {kind: wrapper, marks: options-first joins, options: {value: -n|--interval}}
nodemon: {options: {helper: -x|--exec}}
hyperfine, concurrently, watchexec, sem:
  kind: wrapper
  marks: options-first one-text
  options: {value: -w|--warmup -r|--runs -e -n, shell: -p|--prepare}
script: {kind: wrapper, own: 1, marks: options-first, options: {shell: -c|--command}}
at, batch: {kind: wrapper, own: 99, marks: login, roles: detaches, options: {value: -f}}
pdsh, clush, pssh, parallel-ssh:
  {kind: wrapper, marks: options-first remote joins, options: {value: -w -g -h -H -l}}
adb, perf, minikube: {marks: subcommands help, options: {value: -s -p}}
adb shell: {kind: wrapper, marks: options-first remote joins}
perf stat, perf record, perf trace:
  {kind: wrapper, marks: options-first, options: {value: -e -r -F, written: -o}}
minikube kubectl: {kind: wrapper, marks: itself}
repo: {marks: subcommands help}
repo forall:
  kind: wrapper
  marks: after-option joins
  options: {last-code: -c|--command, value: -g|--groups -j|--jobs}
lerna exec:
  {kind: wrapper, marks: options-first joins, options: {value: --scope --ignore --concurrency}}
lvm: {kind: wrapper, marks: options-first, options: {flag: -t|--test|--dry-run}}
microk8s, k3s, k0s: {kind: wrapper, marks: options-first}
screen: {kind: wrapper, marks: options-first, roles: detaches, options: {value: -S -c}}
tmux: {marks: subcommands, roles: detaches, options: {value: -L -S -f}}
tmux new, tmux new-session, tmux new-window, tmux neww, tmux split-window, tmux run-shell:
  {kind: wrapper, marks: options-first one-text, options: {value: -s -t -n -x -y -e, folder: -c}}
tmux send-keys, tmux send:
  {kind: wrapper, marks: options-first types-keys joins, options: {value: -t}}
xargs, gxargs:
  kind: each
  marks: options-first
  changes: named
  options:
    value: -I -J -d|--delimiter -n|--max-args -P|--max-procs -L -s -E
    attached: -i|--replace
    flag: -0|--null -r
    read: -a|--arg-file
parallel:
  kind: each
  marks: options-first joins
  options: {value: -j|--jobs -I -n -N -S --halt, read: -a|--arg-file, flag: --dry-run}
ssh, autossh, mosh:
  kind: wrapper
  own: 1
  marks: options-first remote joins login
  roles: sends
  options: {value: -b -c -D -E -e -F -I -i -J -L -l -m -O -o -p -Q -R -S -W -w}
vagrant: {marks: subcommands help}
vagrant ssh: {kind: wrapper, marks: remote after-dashes joins, options: {shell: -c|--command}}
ansible:
  kind: wrapper
  marks: remote after-dashes
  options: {shell: -a|--args, value: -m -i -u -e, flag: -C|--check|--dry-run}
doppler, op, infisical, aws-vault, chamber, dotenvx, envchain, sops, teller, bws, devbox, vault:
  {kind: wrapper, marks: after-dashes, options: {shell: --command}}
dotenv: {kind: wrapper, marks: options-first after-dashes launched, options: {value: -e -c -v -f}}
hooktally: {kind: wrapper, own: 99, options: {shell: --command}}
nix-shell: {kind: wrapper, marks: after-dashes, options: {shell: --run|--command}}
nix: {marks: subcommands}
nix develop, nix shell: {kind: wrapper, marks: after-option, options: {last-code: -c|--command}}
direnv, asdf, rbenv, pyenv, nvm, fnm, volta, rye, rustup: {marks: subcommands}
mise, hatch: {marks: subcommands, roles: launcher}
bundle: {marks: subcommands, installs: install add, looks-up: info, roles: launcher}
poetry, pipenv, pdm, pipx:
  {marks: subcommands, installs: install add, looks-up: show versions, roles: launcher}
pixi: {marks: subcommands, installs: install add, looks-up: search}
composer: {marks: subcommands, installs: require, looks-up: show, roles: launcher}
uv:
  marks: subcommands
  installs: install add
  looks-up: show versions
  roles: launcher
  options: {folder: --directory, value: --project}
uv tool: {marks: subcommands}
conda, mamba, micromamba: {as: conda, marks: subcommands, installs: install add, looks-up: search}
direnv exec, rustup run: {kind: wrapper, own: 1, marks: options-first}
mise exec, mise x, fnm exec: {kind: wrapper, marks: after-dashes, options: {shell: -c|--command}}
conda run:
  {kind: wrapper, marks: options-first, options: {value: -n|--name -p|--prefix, folder: --cwd}}
uvx:
  kind: wrapper
  marks: options-first
  roles: launcher
  options: &python-runner
    value: --with --from --spec -p|--python --project --extra --group --env-file --package
    folder: --directory
? uv run, uv tool run, pipx run, poetry run, pipenv run, pdm run, hatch run, rye run, pixi run,
  bundle exec, asdf exec, rbenv exec, pyenv exec, nvm exec, volta run, composer exec
: {kind: wrapper, marks: options-first, options: *python-runner}
npm:
  marks: subcommands help
  installs: install i add
  looks-up: view info show
  roles: launcher
  options: {folder: --prefix, value: -w|--workspace --registry --tag --access --otp}
pnpm, yarn:
  kind: wrapper
  as: pnpm
  marks: subcommands runs-binaries options-first
  installs: install i add
  looks-up: view info show
  roles: launcher
  options: {folder: -C|--dir|--cwd, value: -F|--filter}
npm run, npm run-script, pnpm run: {kind: package}
npm test, npm start, npm stop, npm restart: {kind: package, marks: itself}
pnpm publish, pnpm unpublish, pnpm npm, bun publish: {options: {value: --tag --access}}
npx, pnpx, bunx:
  kind: wrapper
  marks: options-first
  roles: launcher
  options: {value: -p|--package, shell: -c|--call}
npm exec, npm x, pnpm exec, pnpm dlx, bun x:
  {kind: wrapper, marks: options-first, options: {value: -p|--package, shell: -c|--call}}

# Shells and interpreters.
sh, bash, zsh, dash, ksh, mksh, ash, yash, csh, tcsh, rbash:
  kind: shell
  marks: options-first plus-options
  changes: named
  options: {value: -o -O --rcfile|--init-file, flag: -n|--version|--dry-run -c -l -e -u -x}
fish, nu: {kind: shell, marks: options-first, options: {shell: -c|--command, flag: -n|--dry-run}}
pwsh, powershell, iex, Invoke-Expression:
  kind: shell
  marks: single-dash
  options:
    shell: -c|--command|--Command
    value: -e|--ec|--enc|--encodedcommand|--EncodedCommand --ExecutionPolicy
Remove-Item:
  kind: files
  operands: deleted
  marks: single-dash
  options:
    flag: --Recurse|--recursive --WhatIf|--dry-run
    value: --EA|--ea|--erroraction|--ErrorAction --ErrorVariable --WarningAction --Include --Exclude
      --Filter
python, pypy, ipython, py:
  kind: interpreter
  language: python
  marks: options-first
  roles: launcher
  options: {last-code: -c -m|--module, value: -W -X}
node, nodejs, tsx, ts-node, zx:
  kind: interpreter
  language: javascript
  marks: options-first
  roles: launcher
  options: &node
    code: -e|--eval -p|-pe|--print
    value: -r|--require --import --loader --input-type --env-file
    flag: -c|--check|--dry-run
bun:
  kind: interpreter
  language: javascript
  marks: subcommands tasks options-first
  installs: install i add
  looks-up: view info show
  roles: launcher
  options: *node
deno: {marks: subcommands, roles: launcher}
bun run, deno run: {kind: interpreter, language: javascript, marks: options-first tasks}
deno eval: {kind: interpreter, language: javascript, marks: code-first}
ruby:
  kind: interpreter
  language: ruby
  marks: options-first
  options: {code: -e, value: -r -I, attached: -i|--in-place, flag: -n|-p|--loop -c|--dry-run}
perl:
  kind: interpreter
  language: perl
  marks: options-first
  roles: patterns
  options:
    code: -e|-E
    attached: -M -m -F -i|--in-place
    value: -I
    flag: -n|-p|--loop -c|--dry-run
php:
  kind: interpreter
  language: php
  marks: options-first
  options: {code: -r, value: -d -S, flag: -l|--dry-run}
lua, luajit, Rscript, julia:
  {kind: interpreter, language: lua, marks: options-first, options: {code: -e}}
osascript:
  {kind: interpreter, language: applescript, marks: options-first, options: {code: -e, value: -l}}
awk, gawk, mawk, nawk:
  kind: interpreter
  language: awk
  marks: options-first code-first
  changes: named
  roles: shows patterns
  unless: --file --in-place
  options: {value: -F -v -i|--in-place, loaded: -f|--file}

# git
git, hub:
  kind: git
  as: git
  marks: subcommands options-apart
  options: {folder: -C, flag: --no-pager, value: -c --git-dir --work-tree --namespace --config-env}
git push:
  kind: git
  marks: abbreviates
  options:
    flag: -f|--force --force-with-lease -d|--delete -n|--dry-run -u|--set-upstream --mirror --all
      --prune
    value: -o|--push-option --repo
    helper: --receive-pack --exec
git reset: {kind: git, marks: abbreviates, options: {flag: --hard --soft --mixed --merge --keep}}
git clean:
  kind: git
  marks: abbreviates
  options: {flag: -f|--force -n|--dry-run -i|--interactive, value: -e|--exclude}
git checkout:
  kind: git
  marks: abbreviates
  options: {flag: -f|--force -p|--patch, value: -b|-B|--create --orphan --conflict}
git switch:
  kind: git
  marks: abbreviates
  options:
    flag: -f|--discard-changes|--force
    value: -c|-C|--force-create|--create --orphan --conflict
git restore:
  kind: git
  marks: abbreviates
  options: {flag: -S|--staged -W|--worktree -p|--patch, value: -s|--source --conflict}
git rm: {kind: git, options: {flag: -f|--force -r|--recursive -n|--dry-run}}
git mv: {kind: copy, marks: moves, options: {flag: -n|--dry-run}}
git branch, git tag:
  kind: git
  marks: bare-reads
  changes: named
  unless: -c -u --config-env
  options:
    flag: -d|--delete -f|--force -a -r -v -l --list --all --show-current
    value: -m|--message -F -u
git commit:
  kind: git
  options: {value: -m|--message -C -c --author --date, read: -F|--file, flag: -n|--no-verify}
git stash, git merge, git notes: {kind: git, options: {value: -m|--message}}
git worktree, git checkout-index, git read-tree:
  {kind: git, options: {flag: -f|--force -a|--all, value: -b -B}}
git submodule, git bisect: {kind: git, own: 1, marks: options-first, options: {flag: -f|--force}}
git difftool: {kind: git, options: {helper: -x|--extcmd}}
git rebase: {kind: git, options: {shell: -x|--exec, value: --onto}}
git reflog, git prune, git gc:
  kind: git
  marks: abbreviates
  options: {flag: -n|--dry-run, attached: --prune --expire --expire-unreachable}
git update-ref: {kind: git, options: {flag: -d|--delete, value: -m}}
git clone, git init, git fetch, git pull, git ls-remote:
  kind: git
  options:
    value: -b|--branch --depth -o -c --filter --initial-branch --origin --reference --template
    helper: --upload-pack
git log, git show, git diff, git grep:
  kind: git
  changes: nothing
  unless: -c --config-env --exec-path --output --ext-diff -O --open-files-in-pager
  options: {value: -S -G -e --grep, written: --output}
? git status, git blame, git describe, git ls-files, git ls-tree, git rev-parse, git rev-list,
  git shortlog, git cat-file, git merge-base, git show-ref, git check-ignore
: {kind: git, changes: nothing, unless: -c --config-env --exec-path --output --filters}
git remote:
  {kind: git, marks: bare-reads, changes: named, unless: -c -u --config-env, options: {flag: -v}}
git *: {kind: git}

# Databases and migration tools.
psql, pgcli, usql:
  kind: database
  marks: database-first
  options:
    code: -c|--command
    script: -f|--file
    value: -d|--dbname|--database -h|--host -p|--port -U|--username -v|--set|--variable -F -P
    written: -o|--output
mysql, mariadb, mycli, mysqlsh:
  kind: database
  marks: database-first mysql
  options:
    code: -e|--execute
    value: -D|--database -h|--host -P|--port -u|--user -S|--socket
    attached: -p|--password
sqlite, duckdb, litecli:
  kind: database
  marks: database-first file-first statements single-dash
  options:
    code: --cmd -c -s
    script: --init
    value: --separator --nullvalue
    flag: --readonly|--dry-run
sqlcmd: {kind: database, marks: statements, options: {code: -Q|-q, script: -i, value: -S -U -P -d|--database}}
? clickhouse-client, clickhouse, cockroach, cqlsh, trino, presto, snowsql, snow, hive, beeline,
  spark-sql, sqlplus, influx, dolt
: kind: database
  options:
    code: -q|--query -e|--execute --command
    script: -f|--file
    value: -d|--database -h|--host -u|--user --url
mongo, mongosh:
  kind: database
  marks: database-first javascript
  options:
    code: --eval
    script: -f|--file
    value: --host --port -u|--username -p|--password --authenticationDatabase
redis-cli, valkey-cli, keydb-cli:
  kind: database
  marks: lines options-first
  options: {value: -h -p -a|--pass -n -u -s -r -i --user --pattern --cacert}
dropdb, dropuser, mysqladmin, mariadb-admin:
  kind: database
  marks: database-first no-input
  options: {value: -h|--host -P -U|-u|--username|--user, attached: -p|--port}
pg_restore, mongorestore:
  kind: database
  marks: no-input
  options: {flag: -c|--drop|--clean, value: -d|--dbname|--db|--database -h|--host -U -f|--file}
? manage.py, django-admin, django, artisan, console, alembic, flask, flyway, liquibase, goose,
  dbmate, sqlx, diesel, atlas, migrate, wp, drush
: kind: database
  marks: no-input launched help
  options: &migrator
    value: --settings -e|--env -c|--config -p|--project
    flag: --sql|--pretend|--dry-run
rails, rake, mix:
  {kind: database, marks: no-input launched help, roles: launcher, options: *migrator}
dotnet:
  kind: database
  marks: no-input launched help
  installs: package
  roles: launcher
  options: *migrator
prisma, knex, sequelize, sequelize-cli, typeorm, drizzle-kit, mikro-orm, supabase:
  {kind: database, marks: launched help, options: {value: --schema --env --config, script: --file}}
wrangler, turso:
  kind: database
  marks: launched statements no-input help
  options: {code: --command, script: --file, value: -e|--env -c|--config}
bq, cypher-shell:
  {kind: database, marks: statements help, options: {value: --project_id --location}}

# Containers and Kubernetes.
docker, podman, nerdctl, finch:
  {as: docker, marks: subcommands help, options: {value: -H|--host --context --config --log-level}}
docker container: {marks: subcommands, options: {flag: -f|--force -v|--volumes}}
docker compose, docker-compose, podman-compose:
  as: compose
  marks: subcommands
  options:
    value: -f|--file -p|--project-name --profile --env-file --project-directory -t|--timeout
    flag: -v|--volumes
? docker exec, docker container exec, docker compose exec, compose exec, docker compose run,
  compose run
: kind: container
  own: 1
  marks: options-first
  options: &container
    value: -e|--env --env-file -u|--user -w|--workdir -v|--volume --mount --name -p|--publish
      --network|--net --entrypoint --platform -l|--label -m|--memory --cpus -h|--hostname --add-host
      --cap-add --cap-drop --device --gpus --restart --pull --tmpfs --ulimit --security-opt
      --shm-size --volumes-from --link --pid --ipc --index --dns
docker run, docker container run:
  {kind: container, own: 1, marks: options-first new-container, options: *container}
? docker rm, docker rmi, docker system, docker volume, docker image, docker builder, docker pod,
  docker swarm
: {options: {flag: -f|--force -a|--all -v|--volumes, value: --filter}}
docker cp: {kind: copy, marks: network}
kubectl, oc, k, kubecolor:
  as: kubectl
  marks: subcommands help
  options:
    value: -n|--namespace --context --cluster --kubeconfig --user -s|--server --as --token
      -l|--selector -f|--filename -k|--kustomize -o|--output -c|--container --grace-period --timeout
      --replicas --field-selector --request-timeout -v
    flag: -A|--all-namespaces -h|--help
kubectl exec, kubectl rsh, kubectl debug:
  {kind: container, own: 1, marks: options-first after-dashes, options: {value: --image}}
kubectl run: {kind: container, marks: after-dashes new-container, options: {value: --image}}
lxc, incus, multipass: {as: lxc, marks: subcommands}
lxc exec: {kind: container, marks: after-dashes}
helm, helmfile, flux, argocd, eksctl, kind, k3d, kops, velero, kubeadm:
  marks: help
  options:
    value: -n|--namespace --kube-context --kubeconfig --name -f|--values -e|--environment
    flag: -h|--help

# Clouds, infrastructure and publishing.
aws:
  marks: subcommands help
  options:
    value: --profile --region --output --endpoint-url --query --color --ca-bundle --cli-read-timeout
      --cli-connect-timeout
aws s3: {marks: subcommands, options: {value: --exclude --include}}
aws s3 cp, aws s3 sync:
  kind: copy
  marks: network syncs
  options: {flag: --recursive --delete --dryrun, value: --acl --cache-control --content-type}
gcloud:
  marks: subcommands help
  options:
    value: --project --account --configuration --zone --region --format --filter
      --impersonate-service-account
    flag: -r|-R|--recursive -h|--help
gcloud compute: {marks: subcommands}
gcloud compute ssh: {kind: wrapper, marks: remote after-dashes joins, options: {shell: --command}}
gcloud storage: {marks: subcommands}
gsutil: {marks: subcommands help, options: {value: -o -h -u, flag: -r|-R|--recursive -n|--dry-run}}
gsutil cp, gcloud storage cp, rclone copy, rclone copyto: {kind: copy, marks: network syncs}
az:
  options:
    value: -g|--resource-group -n|--name --subscription -o|--output --query
    flag: -h|--help
rclone, s3cmd, mc, s5cmd, azcopy:
  {marks: subcommands help, options: {flag: -n|--dry-run -r|--recursive, value: --config}}
gh, glab:
  as: gh
  marks: subcommands help
  roles: fetches patterns
  options:
    value: -R|--repo -t|--title -b|--body -m|--message
    uploaded: --body-file
    flag: -h|--help
gh api:
  kind: fetch
  options:
    value: -X|--method -H|--header -f|--raw-field -F|--field|--data -q|--jq
    uploaded: --input
gh release: {marks: subcommands}
gh release upload: {kind: files, operands: value uploaded}
gh gist: {kind: files, operands: value uploaded, options: {value: -d|--desc -f|--filename}}
heroku, fly, flyctl, railway:
  {as: paas, marks: subcommands help, options: {value: -a|--app -r|--remote, flag: -h|--help}}
paas run: {kind: wrapper, marks: options-first remote one-text}
paas pg:psql: {kind: database, options: {code: -c|--command}}
paas ssh: {kind: wrapper, marks: remote after-dashes, options: {shell: -C|--command}}
doctl, hcloud, linode-cli, scw, oci, ibmcloud, openstack, vultr-cli, pscale, neonctl, neon:
  {marks: help, options: {value: --context --profile, flag: -h|--help}}
? vercel, netlify, firebase, cdk, cdktf, serverless, sls, sst, amplify, sam, lerna, changeset, vsce,
  ovsx, semantic-release
: marks: subcommands launched help
  options: {value: --profile --project -s|--stage, flag: -h|--help}
terraform, tofu, terragrunt:
  marks: single-dash help
  options: {folder: --chdir, value: --var --var-file --target --state --out, flag: -h|--help}
pulumi:
  marks: help
  options: {folder: -C|--cwd, value: -s|--stack, flag: --preview-only|--dry-run -h|--help}
cargo, gem:
  marks: help
  installs: install add
  looks-up: info
  roles: launcher
  options: &publisher {value: -p|--package -r|--repository, flag: -n|--dry-run -h|--help}
twine, flit, maturin, pod, nuget: {marks: help, options: *publisher}
dart, flutter, mvn, gradle, gradlew: {marks: help, roles: launcher, options: *publisher}
make, gmake:
  kind: make
  roles: launcher
  options: {folder: -C|--directory, value: -f|--file, flag: -n|--just-print|--dry-run}

# Programs of which only the role is known.
date, id, ps, uname, nproc, uptime: {kind: unknown, changes: nothing}
printenv: {kind: unknown, changes: nothing, roles: environment}
yes, seq: {kind: unknown, changes: nothing, roles: speaks}
telnet: {kind: fetch, roles: sends}
sftp, ftp, lftp, mail, mailx, sendmail, mutt: {kind: unknown, roles: sends}
? pytest, py.test, unittest, tox, nox, jest, vitest, mocha, ava, rspec, phpunit, pest, bats, ctest,
  gotestsum, nextest, prove
: {kind: unknown, roles: tests}
? ruff, black, isort, mypy, pyright, flake8, eslint, prettier, biome, tsc, gofmt, goimports,
  golangci-lint, rustfmt, clang-format, shellcheck
: {kind: unknown, roles: checks}
swift, zig, mvnw, sbt, just, task, bazel: {kind: unknown, roles: launcher}
go: {kind: unknown, roles: launcher, installs: install get}
pip: {kind: unknown, roles: checks, installs: install add, looks-up: show versions}
apt, apt-get, apt-cache, dnf, yum, apk, brew:
  {kind: unknown, installs: install add, looks-up: show info}
