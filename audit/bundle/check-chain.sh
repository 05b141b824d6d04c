#!/bin/sh
# Checks hooktally chains with nothing but a shell, grep, sed and sha256sum.
#
#   sh check-chain.sh            the unpacked bundle that it came in: every ledger and its seals
#   sh check-chain.sh FILE...    those chains alone
#
# It does not check the checkpoint's root or signature; the project's docs/ledger.md shows how.
# Whoever handed you a bundle could have changed this file too: read it before you run it.
set -u
export LC_ALL=C
command -v sha256sum >/dev/null || sha256sum() { shasum -a 256; }

digest() { printf %s "$1" | sha256sum | sed 's/ .*//'; }
bad() { echo "BAD $file, record $n: $1" && exit 1; }

# Takes the records that an erase record names out of $bodiless.
forgive() {
    for range in $(echo "$1" | sed 's/.*"ranges":\[\[//; s/\]\].*//; s/\],\[/ /g'); do
        bodiless=$(for seq in $bodiless; do
            [ "$seq" -ge "${range%,*}" ] && [ "$seq" -le "${range#*,}" ] || echo "$seq"
        done)
    done
}

# check FILE SEALS: SEALS is "count:hash" for each of the session's seals.
check() {
    file=$1 seals=$2 n=0 bodiless='' prev=$(printf %064d 0) proof=
    case $file in *seals.jsonl) proof=$(cat "${file%jsonl}proof" 2>/dev/null) ;; esac
    [ -s "$file" ] || bad 'there are no records'
    while IFS= read -r line; do
        n=$((n + 1))
        # The proof stands for lines that are not shown, so the next one has nothing to follow.
        while [ -n "$proof" ] && last=$(echo "$proof" | sed -n "s/^$n \([0-9]*\) .*/\1/p") &&
            [ "${last:-0}" -ge "$n" ]; do
            n=$((last + 1)) prev=
        done
        head=${line%%,\"hash\":\"*}
        hash=$(digest "$head")
        case $head in "{\"v\":1,\"seq\":$n,"*) ;; *) bad 'it is out of order, or not version 1' ;; esac
        case $head in *",\"prev\":\"$prev${prev:+\"}"*) ;; *) bad 'it does not follow the one before' ;; esac
        case $line in
        "$head,\"hash\":\"$hash\"}")
            case $head in *,\"body_sha256\":*) bodiless="$bodiless $n" ;; esac
            ;;
        "$head,\"hash\":\"$hash\",\"body\":"*\})
            body=${line#"$head,\"hash\":\"$hash\",\"body\":"}
            case $head in *",\"body_sha256\":\"$(digest "${body%\}}")\""*) ;; *) bad 'its body was changed' ;; esac
            ;;
        *) bad 'its head was changed' ;;
        esac
        case $head in *,\"kind\":\"erase\"*) forgive "$head" ;; esac
        case $seals in *"$n:$hash"*) seals=$(echo "$seals" | grep -vx "$n:$hash") ;; esac
        prev=$hash
    done <"$file"
    [ -z "$seals" ] || { n=${seals%%:*} && bad 'it is missing, or not what its seal vouches for'; }
    [ -z "$2" ] || echo "$2" | grep -q "^$n:" || bad 'no seal vouches for it'
    [ -n "$heads_only" ] || for n in $bodiless; do bad 'its body is missing'; done
    echo "ok  $file: $n records, ending in $prev"
}

heads_only=
if [ $# -gt 0 ]; then
    for path; do
        # A bundle's seals never have bodies, and nor do the ledgers of a digests-only one.
        folder=$(dirname "$path")
        heads_only=$(grep -ls '"digests_only":true' "$folder/../../manifest.json" || grep -ls . "$folder/manifest.json")
        check "$path" ''
    done
    exit
fi
cd "$(dirname "$0")" || exit 2
heads_only=yes
check seals.jsonl ''
[ "$n" = "$(sed -n 2p checkpoint)" ] || bad 'the checkpoint counts another number of lines'
[ "$(sed -n 's/^manifest //p' checkpoint)" = "$(sha256sum <manifest.json | sed 's/ .*//')" ] ||
    { echo 'BAD manifest.json: it is not the one that the checkpoint names' && exit 1; }
[ ! -e seals.proof ] || grep -q "\"proof_sha256\":\"$(sha256sum <seals.proof | sed 's/ .*//')\"" manifest.json ||
    { echo 'BAD seals.proof: it is not the one that the manifest names' && exit 1; }
heads_only=$(grep -l '"digests_only":true' manifest.json)
found=0
for path in sessions/*/ledger.jsonl; do
    found=$((found + 1))
    id=$(sed -n '1s/^{"v":1,"seq":1,"ts":"[^"]*","session":"\([^"]*\)".*/\1/p' "$path")
    sealed=$(sed -n "s/.*\"session_sha256\":\"$(digest "$id")\",\"count\":\([0-9]*\),\"last\":\"\([0-9a-f]*\)\".*/\1:\2/p" seals.jsonl)
    check "$path" "${sealed:-1:unsealed}"
done
[ "$found" -eq "$(grep -o '"id":' manifest.json | grep -c .)" ] ||
    { echo "BAD manifest.json: it does not list the $found sessions that are here" && exit 1; }
