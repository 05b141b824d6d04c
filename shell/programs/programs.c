/* What we know of each program, as one string: a table of pointers would be relocated at every
 * start of a hook.
 *
 * A row is `|name|name| KIND` and then marks and options. KIND picks a function of run.h; `plain`
 * has none, and is here so that its options are read rightly.
 *
 * An option is its spellings with commas between, the one for rules last. "=" after it means that
 * it takes a value, and a letter after that says what the value is:
 *   r read   w written   a appended to   e emptied   m mode changed   k deleted   v moved away
 *   l listed   s loaded   u uploaded   d the folder to work in   c shell text   f a script file
 *   x code   X code, which ends the options   p the pattern, so no operand is   2 two values
 *   ? optional and attached   P no value, but stands for the first operand
 *
 * Marks:
 *   +operands:LETTERS  the same letters for the operands; "_" is no path, and the last repeats
 *   +sub               may have rows for subcommands, under the name after +as: if there is one
 *   +separate          its own options come before the subcommand, and do not carry over
 *   +stop              options end at the first operand after the +own:N that are its own
 *   +dashes            the command that it runs follows "--"
 *   +long              -name is one option
 *   +raw               there are no options to read
 *   +plus              +x is an option too
 *   +abbreviates       a long option may be cut short
 *   +script            may be run through an interpreter or a package manager
 *   +help              `help` as first operand asks for help
 * The others belong to one kind each, and are read where that kind is. */
#include <string.h>

#include "shell/programs/run.h"

#define SSH_OPTIONS                                                                                \
    "-b= -c= -D= -E= -e= -F= -I= -i= -J= -L= -l= -m= -O= -o= -p= -Q= -R= -S= -W= -w= "
#define CONTAINER_OPTIONS                                                                          \
    "-e,--env= --env-file= -u,--user= -w,--workdir= -v,--volume= --mount= --name= -p,--publish= "  \
    "--network,--net= --entrypoint= --platform= -l,--label= -m,--memory= --cpus= -h,--hostname= "  \
    "--add-host= --cap-add= --cap-drop= --device= --gpus= --restart= --pull= --tmpfs= --ulimit= "  \
    "--security-opt= --shm-size= --volumes-from= --link= --pid= --ipc= --index= --dns= "
#define NODE_OPTIONS                                                                               \
    "+stop +language:javascript -e,--eval=x -p,--print=x -r,--require= --import= --loader= "       \
    "--input-type= --env-file= -c,--check,--dry-run "
#define PYTHON_RUNNER                                                                              \
    "--with= --from= --spec= -p,--python= --project= --directory=d --extra= --group= --env-file= " \
    "--package= "

/* clang-format off */
static const char table[] =
    /* The shell's own. */
    "|cd|chdir|pushd|popd|export|unset|alias|shift|trap|local|declare|typeset|readonly| builtin\n"
    "|:|true|false|exit|return|sleep|wait| builtin +raw\n"
    "|set| builtin -o=\n"
    "|eval|source|.| builtin +stop\n"
    "|read|mapfile|readarray| builtin -d= -n= -N= -p= -u=\n"
    "|echo|print| text +raw\n"
    "|printf| text +stop -v=\n"
    "|pwd|whoami|dirname|basename|realpath|readlink|which|type| text\n"
    "|mktemp| text -p= --tmpdir=? --suffix=\n"
    "|base64| text -d,-D,--decode -w,--wrap= -i,--input=r -o,--output=w\n"
    "|test|[|man|info|tldr|whatis|apropos|whereis|help|hash|logger|say|cowsay|figlet|pgrep|pkill|killall|pidof|ldd|dpkg|rpm|pacman| plain +raw\n"

    /* Reading files. */
    "|cat|gcat| files +operands:r +filter +exact\n"
    "|head|tail| files +operands:r +filter -n,--lines= -c,--bytes=\n"
    "|grep|egrep|fgrep|zgrep|ggrep| files +operands:_r +filter +selects -e,--regexp=p -f,--file=p "
        "-r,-R,--recursive -A= -B= -C= -m= -d= --include= --exclude= --exclude-dir= "
        "-l,-L,--files-with-matches,--names-only -q,--quiet,-c,--count,--silent -v,--invert-match\n"
    "|rg|ag|ack| files +operands:_r +recursive +filter +selects -e,--regexp=p -f,--file=p --files=P "
        "-A= -B= -C= -m,--max-count= -g,--glob= --iglob= -t,--type= -T,--type-not= -r,--replace= -M= -j= "
        "--max-depth= --sort= --color= -l,--files-with-matches,--names-only -q,--quiet,-c,--count,--silent -v,--invert-match\n"
    "|sed|gsed| files +operands:_r +filter +rewrites -e,--expression=p -f,--file=p -i,-I,--in-place=? +abbreviates\n"
    "|sort| files +operands:r +filter -o,--output=w -k= -t= -S= -T=\n"
    "|uniq| files +operands:rw +filter -f= -s= -w=\n"
    "|cut| files +operands:r +filter +rewrites -d= -f= -c= -b=\n"
    "|tr|envsubst| files +filter\n"
    "|jq|gojq|jaq| files +operands:_r --arg=2 --argjson=2 --slurpfile=2 --rawfile=2 -f,--from-file=p --indent=\n"
    "|yq| files +operands:_r -i,--inplace,--in-place -o= -p= -I=\n"
    "|less|more|most|bat|batcat|nl|tac|od|hexdump|hd|hexyl|strings|paste|fold|fmt|pr|column|expand|"
        "comm|join|cmp|zcat|bzcat|xzcat|zless|base32|basenc|uuencode|iconv|split|look|view|pv| files +operands:r\n"
    "|diff|sdiff|colordiff|delta| files +operands:r -r,--recursive -U= -x= -I=\n"
    "|xxd| files +operands:rw +decodes +long -l= -s= -c= -g=\n"
    "|rev| files +operands:r +decodes\n"
    "|openssl| files +long +decodes --in=r --out=w --keyout=w --key= --inkey=\n"
    "|gpg|gpg2|age| files +operands:r -i=s -o,--output=w -r,--recipient= -u,--local-user= --homedir=\n"
    "|ls|gls|eza|exa| files +operands:l +lists -d,--directory -I=\n"
    "|wc|stat|file|du|df|md5sum|md5|sha1sum|sha256sum|sha512sum|shasum|cksum|lsblk|blkid| files +operands:l\n"
    "|tree| files +operands:l -L= -I= -P= -o=w\n"
    "|ssh-add|ssh-copy-id|ssh-keyscan| plain\n"
    "|ssh-keygen| plain -f= -t= -b= -C= -N= -R= -F=\n"

    /* Changing files. */
    "|rm|grm|srm| files +operands:k +abbreviates -r,-R,--recursive -f,--force\n"
    "|unlink| files +operands:k\n"
    "|shred|gshred|wipe| files +operands:k -n,--iterations= -s,--size= -r,--recursive\n"
    "|rimraf|del-cli|premove| files +operands:k +recursive +script --dry-run\n"
    "|trash|trash-put|rmdir| files +operands:v\n"
    "|truncate| files +operands:e -s,--size= -r,--reference=\n"
    "|tee|sponge| files +operands:w +filter +exact -a,--append\n"
    "|touch| files +operands:m -d,--date= -r,--reference= -t=\n"
    "|mkdir| files +operands:m -p,--parents -m,--mode=\n"
    "|chmod|gchmod| files +operands:_m +abbreviates -R,--recursive --reference=p -x,-w,-r,--mode=P\n"
    "|chown|chgrp|chflags| files +operands:_m +abbreviates -R,--recursive --reference=p\n"
    "|chattr| files +operands:_m -R,--recursive -i,-a,--mode=P\n"
    "|setfacl| files +operands:m -R,--recursive -m= -x=\n"
    "|dd|gdd|dcfldd| files\n"
    "|patch| files +operands:wr -i,--input=r -o,--output=w -d,--directory=d -p= --dry-run\n"
    "|apply_patch|applypatch| files +raw\n"
    "|sudoedit|vi|vim|nvim|ex|ed|nano|emacs|pico|dos2unix|unix2dos| files +operands:w -c= -u= --cmd=\n"
    "|ddrescue| files +operands:rw\n"
    "|sd| files +operands:__w\n"
    "|fallocate| files +operands:w -l,--length= -o,--offset=\n"
    "|gzip|gunzip|bzip2|bunzip2|xz|unxz| files +operands:v -k,--keep -c,-t,-l,--stdout -r,--recursive\n"
    "|zip| files +operands:wr -r,--recursive -x= -P=\n"
    "|7z|7za| files +operands:_wr +recursive\n"
    "|unzip| files +operands:r_ -d=a -x= -P=\n"
    "|tar|gtar|bsdtar| archive -f,--file= -C,--directory= -c,-r,-u,--append,--create -x,--extract "
        "--exclude= -T,--files-from= -X= -I= --strip-components=\n"
    "|cp|gcp|ditto| copy +abbreviates -r,-R,-a,--archive,--recursive -t,--target-directory= "
        "-T,--no-target-directory -s,--symbolic-link,--symbolic -l,--link -S,--suffix=\n"
    "|mv|gmv| copy +moves +abbreviates -t,--target-directory= -T,--no-target-directory -S,--suffix=\n"
    "|ln|link| copy +links -s,--symbolic -t,--target-directory= -T,-n,--no-target-directory\n"
    "|install| copy -m,--mode= -o,--owner= -g,--group= -t,--target-directory= -d,--directory -T,--no-target-directory\n"
    "|rsync| copy +network +syncs -r,-a,--archive,--recursive -n,--dry-run -e,--rsh= --exclude= --include= "
        "--exclude-from= --files-from= -f,--filter= --chmod= --chown= --link-dest= --rsync-path= --port= "
        "--del,--delete-before,--delete-during,--delete-delay,--delete-after,--delete-excluded,--delete\n"
    "|scp| copy +network -r,--recursive -i= -P= -o= -F= -J= -l= -c=\n"
    "|find|gfind| find +raw\n"
    "|fd|fdfind| find -x,--exec=X -X,--exec-batch=X -e,--extension= -t,--type= -d,--max-depth= -E,--exclude=\n"

    /* Disks and the system. */
    "|mkfs|mke2fs|mkswap|mkdosfs|mkntfs|newfs|blkdiscard| files +operands:w_ -t,--type= -L= -n= -b= -O= -E= -U= -m= -i= -T= -s=\n"
    "|wipefs| plain -a,--all -o,--offset= -n,--no-act,--dry-run -t=\n"
    "|sgdisk| plain -Z,--zap-all -z,--zap -o,--clear -d,--delete= -n,--new= -P,--pretend,--dry-run\n"
    "|fdisk|sfdisk|gdisk|cfdisk| plain -l,-d,--dump,-J,--json,--list -n,--no-act,--dry-run\n"
    "|lvremove|vgremove|pvremove|lvreduce| plain -t,--test,--dry-run\n"
    "|zfs|zpool| plain -n,--dry-run\n"
    "|crontab| plain -r,--remove -u=\n"
    "|systemctl| plain -H,--host= -t,--type= -p,--property=\n"
    "|shutdown| plain -c,-k,--dry-run\n"
    "|kill| plain +raw\n"
    "|iptables|ip6tables| plain -F,--flush -t= -P,--policy=\n"

    /* The network. */
    "|curl| fetch -o,--output= -O,--remote-name --output-dir= -X,--request= -H,--header= -u,--user= "
        "-d,--data-binary,--data-ascii,--data-urlencode,--json,-F,--form,--data= --data-raw= -T,--upload-file=u "
        "-A= -b= -c=w -e= -m,--max-time= -w,--write-out= -x= -K= -D= --connect-timeout= --retry= --proto= --cacert= --cert= --key=\n"
    "|wget|aria2c| fetch +saves -O,--output-document,--output= -P,--directory-prefix,--output-dir= "
        "--post-file,--body-file=u --post-data= --body-data= --method= --header= -o= -T= -t= -U=\n"
    "|http|https|xh|fetch|curlie|lynx|nc|ncat|netcat| fetch -o,--output=\n"

    /* Wrappers. */
    "|sudo|doas|run0|pkexec| wrapper +stop +elevated +assigns -u,--user= -g,--group= -C= -D,--chdir=d -h,--host= "
        "-p,--prompt= -R= -r= -t= -T= -U= -i,-s,--shell,--login -l,--list,--dry-run\n"
    "|su| wrapper +elevated +login +dashes -c,--command=c -s,--shell= -g=\n"
    "|runuser| wrapper +elevated +dashes +stop +own:0 -c,--command=c -u,--user= -g= -s=\n"
    "|gosu|su-exec|chroot|setuidgid| wrapper +stop +own:1 +elevated +login --userspec=\n"
    "|sg| wrapper +stop +own:1 +text -c=c\n"
    "|env|genv| wrapper +stop +assigns -u,--unset= -C,--chdir=d -S,--split-string=c -i,--ignore-environment -P=\n"
    "|cross-env| wrapper +stop +assigns +script\n"
    "|command| wrapper +stop +same-shell -v,-V,--help\n"
    "|builtin|noglob|nocorrect| wrapper +stop +same-shell\n"
    "|exec| wrapper +stop -a=\n"
    "|nohup|setsid|busybox|toybox|coreutils|chronic|unbuffer|fakeroot|eatmydata|torsocks|catchsegv|"
        "valgrind|winpty|rlwrap|nocache|dumb-init|tini|rtk| wrapper +stop\n"
    "|shx| wrapper +stop +script\n"
    "|timeout|gtimeout| wrapper +stop +own:1 -s,--signal= -k,--kill-after=\n"
    "|taskset|chrt|setarch|faketime|repeat|envdir| wrapper +stop +own:1\n"
    "|flock| wrapper +stop +own:1 -c,--command=c -w,--wait,--timeout= -E=\n"
    "|nice|ionice| wrapper +stop -n,--adjustment,--classdata= -c,--class=\n"
    "|time|gtime| wrapper +stop -f,--format= -o,--output=w\n"
    "|stdbuf| wrapper +stop -i,--input= -o,--output= -e,--error=\n"
    "|strace|ltrace|dtruss| wrapper +stop -o=w -e= -s= -p= -u= -E= -P=\n"
    "|caffeinate|cpulimit|xvfb-run|proxychains|sshpass|unshare|nsenter|firejail|prlimit|setpriv|numactl|arch|systemd-run|systemd-inhibit|sandbox-exec| "
        "wrapper +stop -t,--target= -l,--limit= -f= -p,--property= -s= --unit= --uid=\n"
    "|watch|entr| wrapper +stop +joins -n,--interval=\n"
    "|hyperfine|concurrently|watchexec| wrapper +stop +text -w,--warmup= -r,--runs= -p,--prepare=c -e= -n=\n"
    "|script| wrapper +stop +own:1 -c,--command=c\n"
    "|at|batch| wrapper +own:99 +login -f=\n"
    "|pdsh|clush|pssh|parallel-ssh| wrapper +stop +remote +joins -w= -g= -h= -H= -l=\n"
    "|adb|perf|minikube| plain +sub +help -s= -p=\n"
    "|adb shell| wrapper +stop +remote +joins\n"
    "|perf stat|perf record|perf trace| wrapper +stop -e= -o=w -r= -F=\n"
    "|minikube kubectl| wrapper +itself\n"
    "|repo| plain +sub +help\n"
    "|repo forall| wrapper +then +joins -c,--command=X -g,--groups= -j,--jobs=\n"
    "|lerna exec| wrapper +stop +joins --scope= --ignore= --concurrency=\n"
    "|lvm|microk8s|k3s|k0s| wrapper +stop\n"
    "|screen| wrapper +stop -S= -c=\n"
    "|tmux| plain +sub -L= -S= -f=\n"
    "|tmux new|tmux new-session|tmux new-window|tmux neww|tmux split-window|tmux run-shell| wrapper +stop +text -s= -t= -n= -c=d -x= -y= -e=\n"
    "|tmux send-keys|tmux send| wrapper +stop +keys +joins -t=\n"
    "|xargs|gxargs| each +stop -I= -J= -i,--replace=? -0,--null -d,--delimiter= -a,--arg-file=r -n,--max-args= -P,--max-procs= -L= -s= -E=\n"
    "|parallel| each +stop +joins -j,--jobs= -I= -a,--arg-file=r -n= -N= -S= --halt= --dry-run\n"
    "|ssh|autossh|mosh| wrapper +stop +own:1 +remote +joins +login " SSH_OPTIONS "\n"
    "|vagrant| plain +sub +help\n"
    "|vagrant ssh| wrapper +remote +dashes +joins -c,--command=c\n"
    "|ansible| wrapper +remote +dashes -a,--args=c -m= -i= -u= -e= -C,--check,--dry-run\n"
    "|doppler|op|infisical|aws-vault|chamber|dotenvx|envchain|sops|teller|bws|devbox|vault| wrapper +dashes --command=c\n"
    "|dotenv| wrapper +stop +dashes +script -e= -c= -v= -f=\n"
    "|hooktally| wrapper +own:999 --command=c\n"
    "|nix-shell| wrapper +dashes --run,--command=c\n"
    "|nix| plain +sub\n"
    "|nix develop|nix shell| wrapper +then -c,--command=X\n"
    "|direnv|mise|asdf|rbenv|pyenv|nvm|fnm|volta|bundle|poetry|pipenv|pdm|hatch|rye|pixi|pipx|composer|rustup| plain +sub\n"
    "|uv| plain +sub --directory=d --project=\n"
    "|uv tool| plain +sub\n"
    "|conda|mamba|micromamba| plain +sub +as:conda\n"
    "|direnv exec|rustup run| wrapper +stop +own:1\n"
    "|mise exec|mise x|fnm exec| wrapper +dashes -c,--command=c\n"
    "|conda run| wrapper +stop -n,--name= -p,--prefix= --cwd=d\n"
    "|uvx|uv run|uv tool run|pipx run|poetry run|pipenv run|pdm run|hatch run|rye run|pixi run|bundle exec|"
        "asdf exec|rbenv exec|pyenv exec|nvm exec|volta run|composer exec| wrapper +stop " PYTHON_RUNNER "\n"
    "|npm| plain +sub +help --prefix=d -w,--workspace= --registry= --tag= --access= --otp=\n"
    "|pnpm|yarn| wrapper +sub +binaries +stop +as:pnpm -C,--dir,--cwd=d -F,--filter=\n"
    "|npm run|npm run-script|pnpm run| package\n"
    "|npm test|npm start|npm stop|npm restart| package +itself\n"
    "|pnpm publish|pnpm unpublish|pnpm npm|bun publish| plain --tag= --access=\n"
    "|npx|pnpx|bunx|npm exec|npm x|pnpm exec|pnpm dlx|bun x| wrapper +stop -p,--package= -c,--call=c\n"

    /* Shells and interpreters. */
    "|sh|bash|zsh|dash|ksh|mksh|ash|yash|csh|tcsh|rbash| shell +stop +plus -o= -O= --rcfile,--init-file= -n,--version,--dry-run\n"
    "|fish|nu| shell +stop -c,--command=c -n,--dry-run\n"
    "|pwsh|powershell| shell +long -c,--command,--Command=c\n"
    "|Remove-Item| files +long +operands:k --Recurse,--recursive --WhatIf,--dry-run\n"
    "|python|pypy|ipython|py| interpreter +stop +language:python -c=X -m,--module=X -W= -X=\n"
    "|node|nodejs|tsx|ts-node|zx| interpreter " NODE_OPTIONS "\n"
    "|bun| interpreter +sub +tasks " NODE_OPTIONS "\n"
    "|deno| plain +sub\n"
    "|bun run|deno run| interpreter +stop +tasks +language:javascript\n"
    "|deno eval| interpreter +language:javascript +code-first\n"
    "|ruby| interpreter +stop +language:ruby -e=x -r= -I= -i,--in-place=? -n,-p,--loop -c,--dry-run\n"
    "|perl| interpreter +stop +language:perl -e,-E=x -M=? -m=? -I= -F=? -i,--in-place=? -n,-p,--loop -c,--dry-run\n"
    "|php| interpreter +stop +language:php -r=x -d= -S= -l,--dry-run\n"
    "|lua|luajit|Rscript|julia| interpreter +stop +language:lua -e=x\n"
    "|osascript| interpreter +stop +language:applescript -e=x -l=\n"
    "|awk|gawk|mawk|nawk| interpreter +stop +language:awk +code-first -F= -v= -f,--file=s -i,--in-place=\n"

    /* git */
    "|git|hub| git +sub +separate +as:git -C=d -c= --git-dir= --work-tree= --namespace= --config-env=\n"
    "|git push| git +abbreviates -f,--force --force-with-lease -d,--delete -n,--dry-run -u,--set-upstream --mirror "
        "--all --prune -o,--push-option= --repo= --receive-pack=\n"
    "|git reset| git +abbreviates --hard --soft --mixed --merge --keep\n"
    "|git clean| git +abbreviates -f,--force -n,--dry-run -i,--interactive -e,--exclude=\n"
    "|git checkout| git +abbreviates -f,--force -b,-B,--create= --orphan= -p,--patch\n"
    "|git switch| git +abbreviates -f,--discard-changes,--force -c,-C,--force-create,--create= --orphan=\n"
    "|git restore| git +abbreviates -S,--staged -W,--worktree -s,--source= -p,--patch\n"
    "|git rm| git -f,--force -r,--recursive -n,--dry-run\n"
    "|git mv| copy +moves -n,--dry-run\n"
    "|git branch|git tag| git -d,--delete -f,--force -m,--message= -F= -u=\n"
    "|git commit| git -m,--message= -F,--file=r -n,--no-verify -C= -c= --author= --date=\n"
    "|git stash|git merge|git notes| git -m,--message=\n"
    "|git worktree|git checkout-index|git read-tree| git -f,--force -b= -B= -a,--all\n"
    "|git submodule|git bisect| git +stop +own:1 -f,--force\n"
    "|git rebase| git -x,--exec=c --onto=\n"
    "|git reflog|git prune|git gc| git -n,--dry-run\n"
    "|git update-ref| git -d,--delete -m=\n"
    "|git clone| git -b,--branch= --depth= -o= -c= --filter=\n"
    "|git log|git show|git diff|git grep| git -S= -G= -e= --grep= --output=w\n"

    /* Databases and migration tools. */
    "|psql|pgcli|usql| database +named -c,--command=x -f,--file=f -d,--dbname,--database= -h,--host= -p,--port= "
        "-U,--username= -v,--set,--variable= -o,--output=w -F= -P=\n"
    "|mysql|mariadb|mycli|mysqlsh| database +named +mysql -e,--execute=x -D,--database= -h,--host= -P,--port= -u,--user= -p,--password=? -S,--socket=\n"
    "|sqlite|duckdb|litecli| database +named +file +statements +long --cmd=x -c=x -s=x --init=f --separator= --nullvalue=\n"
    "|sqlcmd| database -Q,-q=x -i=f -S= -U= -P= -d,--database=\n"
    "|clickhouse-client|clickhouse|cockroach|cqlsh|trino|presto|snowsql|snow|hive|beeline|spark-sql|sqlplus|influx|dolt| "
        "database -q,--query=x -e,--execute=x --command=x -f,--file=f -d,--database= -h,--host= -u,--user= --url=\n"
    "|mongo|mongosh| database +named +javascript --eval=x -f,--file=f --host= --port= -u,--username= -p,--password= --authenticationDatabase=\n"
    "|redis-cli|valkey-cli|keydb-cli| database +lines +stop -h= -p= -a,--pass= -n= -u= -s= -r= -i= --user= --pattern= --cacert=\n"
    "|dropdb|dropuser|mysqladmin|mariadb-admin| database +named +no-input -h,--host= -p,--port=? -P= -U,-u,--username,--user=\n"
    "|pg_restore|mongorestore| database +no-input -c,--drop,--clean -d,--dbname,--db,--database= -h,--host= -U= -f,--file=\n"
    "|manage.py|django-admin|django|artisan|console|rails|rake|mix|alembic|flask|flyway|liquibase|goose|dbmate|sqlx|diesel|atlas|migrate|dotnet|wp|drush| "
        "database +no-input +script +help --settings= -e,--env= -c,--config= -p,--project= --sql,--pretend,--dry-run\n"
    "|prisma|knex|sequelize|sequelize-cli|typeorm|drizzle-kit|mikro-orm|supabase| database +script +help --schema= --env= --config= --file=f\n"
    "|wrangler|turso| database +script +statements +no-input +help --command=x --file=f -e,--env= -c,--config=\n"
    "|bq|cypher-shell| database +statements +help --project_id= --location=\n"

    /* Containers and Kubernetes. */
    "|docker|podman|nerdctl|finch| plain +sub +help +as:docker -H,--host= --context= --config= --log-level=\n"
    "|docker container| plain +sub -f,--force -v,--volumes\n"
    "|docker compose|docker-compose|podman-compose| plain +sub +as:compose -f,--file= -p,--project-name= --profile= --env-file= "
        "--project-directory= -v,--volumes -t,--timeout=\n"
    "|docker exec|docker container exec|docker compose exec|compose exec|docker compose run|compose run| container +stop +own:1 " CONTAINER_OPTIONS "\n"
    "|docker run|docker container run| container +stop +own:1 +new " CONTAINER_OPTIONS "\n"
    "|docker rm|docker rmi|docker system|docker volume|docker image|docker builder|docker pod|docker swarm| plain -f,--force -a,--all -v,--volumes --filter=\n"
    "|docker cp| copy +network\n"
    "|kubectl|oc|k|kubecolor| plain +sub +help +as:kubectl -n,--namespace= --context= --cluster= --kubeconfig= --user= -s,--server= "
        "--as= --token= -l,--selector= -f,--filename= -k,--kustomize= -o,--output= -c,--container= -A,--all-namespaces "
        "--grace-period= --timeout= --replicas= --field-selector= --request-timeout= -v= -h,--help\n"
    "|kubectl exec|kubectl rsh|kubectl debug| container +stop +own:1 +dashes --image=\n"
    "|kubectl run| container +dashes +new --image=\n"
    "|lxc|incus|multipass| plain +sub +as:lxc\n"
    "|lxc exec| container +dashes\n"
    "|helm|helmfile|flux|argocd|eksctl|kind|k3d|kops|velero|kubeadm| plain +help -n,--namespace= --kube-context= --kubeconfig= "
        "--name= -f,--values= -e,--environment= -h,--help\n"

    /* Clouds, infrastructure and publishing. */
    "|aws| plain +sub +help --profile= --region= --output= --endpoint-url= --query= --color= --ca-bundle= --cli-read-timeout= --cli-connect-timeout=\n"
    "|aws s3| plain +sub --exclude= --include=\n"
    "|aws s3 cp|aws s3 sync| copy +network +syncs --recursive --delete --dryrun --acl= --cache-control= --content-type=\n"
    "|gcloud| plain +sub +help --project= --account= --configuration= --zone= --region= --format= --filter= --impersonate-service-account= -r,-R,--recursive -h,--help\n"
    "|gcloud compute| plain +sub\n"
    "|gcloud compute ssh| wrapper +remote +dashes +joins --command=c\n"
    "|gsutil| plain +help -o= -h= -u= -r,-R,--recursive -n,--dry-run\n"
    "|az| plain -g,--resource-group= -n,--name= --subscription= -o,--output= --query= -h,--help\n"
    "|rclone|s3cmd|mc|s5cmd|azcopy| plain +help -n,--dry-run --config= -r,--recursive\n"
    "|gh|glab| plain +sub +help -R,--repo= -t,--title= -b,--body= -m,--message= -h,--help\n"
    "|gh api| fetch -X,--method= -H,--header= -f,--raw-field= -F,--field,--data= -q,--jq= --input=u\n"
    "|gh gist| files +operands:_u -d,--desc= -f,--filename=\n"
    "|heroku|fly|flyctl|railway| plain +sub +help +as:paas -a,--app= -r,--remote= -h,--help\n"
    "|paas run| wrapper +stop +remote +text\n"
    "|paas pg:psql| database -c,--command=x\n"
    "|paas ssh| wrapper +remote +dashes -C,--command=c\n"
    "|doctl|hcloud|linode-cli|scw|oci|ibmcloud|openstack|vultr-cli|pscale|neonctl|neon| plain +help --context= --profile= -h,--help\n"
    "|vercel|netlify|firebase|cdk|cdktf|serverless|sls|sst|amplify|sam|lerna|changeset|vsce|ovsx|semantic-release| plain +sub +script +help "
        "--profile= --project= -s,--stage= -h,--help\n"
    "|terraform|tofu|terragrunt| plain +long +help --chdir=d --var= --var-file= --target= --state= --out= -h,--help\n"
    "|pulumi| plain +help -C,--cwd=d -s,--stack= --preview-only,--dry-run -h,--help\n"
    "|cargo|gem|twine|flit|maturin|pod|nuget|dart|flutter|mvn|gradle|gradlew| plain +help -p,--package= -r,--repository= -n,--dry-run -h,--help\n"
    "|make|gmake| make -C,--directory=d -f,--file= -n,--just-print,--dry-run\n";
/* clang-format on */

Row programs_find(Str name)
{
    char key[48] = "|";
    if (name.len == 0 || name.len > sizeof key - 2 || name.ptr[0] == ' ' || str_has_char(name, '|'))
        return (Row){0};
    memcpy(key + 1, name.ptr, name.len);
    key[name.len + 1] = '|';
    Str rest = {table, sizeof table - 1}, line = {0}, kind = {0};
    rest = str_skip(rest, str_find(rest, (Str){key, name.len + 2}));
    str_next(&rest, '\n', &line);
    line = str_skip(line, str_take(line, str_find(line, STR("| "))).len + 2);
    str_next(&line, ' ', &kind);
    return (Row){kind, line};
}

/* The rest of the word that starts with `prefix`; `ptr` is NULL if there is none. */
static Str find_mark(Row row, Str prefix, bool whole)
{
    for (Str rest = row.spec;;) {
        size_t plus = str_find_char(rest, '+');
        if (plus == STR_NOT_FOUND)
            return (Str){0};
        Str mark = {0};
        rest = str_skip(rest, plus);
        str_next(&rest, ' ', &mark);
        if (str_eat(&mark, prefix) && (!whole || mark.len == 0))
            return mark;
    }
}

bool row_has(Row row, const char *mark)
{
    return find_mark(row, str_from(mark), true).ptr != NULL;
}

Str row_value(Row row, const char *prefix)
{
    return find_mark(row, str_from(prefix), false);
}
