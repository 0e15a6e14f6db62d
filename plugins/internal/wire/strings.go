// Package wire holds the code generated from model.proto, and converts between its
// messages and the types of package change. Decoding trusts nothing in a message.
//
// To regenerate, install protoc, protoc-gen-go and protoc-gen-go-grpc, and run go generate.
package wire

//go:generate protoc -I ../.. --go_out=. --go_opt=paths=source_relative --go-grpc_out=. --go-grpc_opt=paths=source_relative model.proto

import "errors"

var errMalformed = errors.New("malformed message")

// A stringWriter numbers strings as it meets them.
type stringWriter struct {
	table   *Strings
	numbers map[string]uint32
}

func newStringWriter() stringWriter {
	return stringWriter{table: &Strings{}, numbers: map[string]uint32{}}
}

func (w stringWriter) number(s string) uint32 {
	if s == "" {
		return 0
	}
	n, known := w.numbers[s]
	if !known {
		w.table.Data = append(w.table.Data, s...)
		w.table.Lengths = append(w.table.Lengths, uint32(len(s)))
		n = uint32(len(w.table.Lengths))
		w.numbers[s] = n
	}
	return n
}

// decode returns the table's strings by number, having checked that the columns name no others.
func (t *Strings) decode(columns ...[]uint32) ([]string, error) {
	data := string(t.GetData())
	if sum(t.GetLengths()) != uint64(len(data)) {
		return nil, errMalformed
	}
	table := make([]string, 1, 1+len(t.GetLengths()))
	for _, length := range t.GetLengths() {
		table, data = append(table, data[:length]), data[length:]
	}
	for _, column := range columns {
		for _, n := range column {
			if uint64(n) >= uint64(len(table)) {
				return nil, errMalformed
			}
		}
	}
	return table, nil
}

func sum(column []uint32) (total uint64) {
	for _, n := range column {
		total += uint64(n)
	}
	return total
}
