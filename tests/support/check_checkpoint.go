// check_checkpoint KEY SEALS CHECKPOINT... holds checkpoints against seals.jsonl, using only Go's
// sumdb packages and none of hooktally's code.
package main

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

type storedHashes []tlog.Hash

func (stored storedHashes) ReadHashes(indexes []int64) (hashes []tlog.Hash, err error) {
	for _, index := range indexes {
		hashes = append(hashes, stored[index])
	}
	return hashes, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func main() {
	verifier := must(note.NewVerifier(os.Args[1]))
	var stored storedHashes
	var count int64
	for lines := json.NewDecoder(must(os.Open(os.Args[2]))); ; count++ {
		var record struct{ Hash string }
		if err := lines.Decode(&record); err == io.EOF {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		leaf := must(hex.DecodeString(record.Hash))
		stored = append(stored, must(tlog.StoredHashes(count, leaf, stored))...)
	}
	for _, path := range os.Args[3:] {
		opened := must(note.Open(must(os.ReadFile(path)), note.VerifierList(verifier)))
		var origin, root string
		var size int64
		must(fmt.Sscanf(opened.Text, "%s\n%d\n%s\n", &origin, &size, &root))
		if origin != verifier.Name() || size > count ||
			must(tlog.TreeHash(size, stored)) != must(tlog.ParseHash(root)) {
			log.Fatalf("%s: the seals do not give its root", path)
		}
		fmt.Println("ok", path)
	}
}
