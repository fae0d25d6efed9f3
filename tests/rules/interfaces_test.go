//go:build amd64

package rules

import (
	"debug/elf"
	"encoding/binary"
	"strings"
)

// Offsets in ITab and Type of Go's internal/abi.
const (
	itabType, itabHash, itabMethods = 8, 16, 24
	typeHash, typeKind, typeName    = 16, 23, 40

	kindMask, kindInterface = 31, 20
)

// interfaceMethods reads the tables through which interfaces call their methods. Go 1.27 gives them
// no symbols, so they are found by their shape: an interface type, a type, that type's hash, and
// functions. types is the symbol from which the names of types are counted.
func interfaceMethods(file *elf.File, types elf.Symbol, nameAt map[uint64]string) (map[string][]string, error) {
	section := file.Sections[types.Section]
	data, err := section.Data()
	if err != nil {
		return nil, err
	}
	at := func(address uint64) []byte { return data[address-section.Addr:] }
	within := func(address uint64) bool {
		return address >= section.Addr && address+typeName < section.Addr+section.Size
	}
	uint32At := func(address uint64) uint32 { return binary.LittleEndian.Uint32(at(address)) }

	pointers, err := relocations(file)
	methods := map[string][]string{}
	for table, face := range pointers {
		concrete := pointers[table+itabType]
		if !within(table) || !within(face) || !within(concrete) || nameAt[pointers[table+itabMethods]] == "" {
			continue
		}
		if hash := uint32At(table + itabHash); hash == 0 || hash != uint32At(concrete+typeHash) || at(face)[typeKind]&kindMask != kindInterface {
			continue
		}
		encoded := at(types.Value + uint64(uint32At(face+typeName)))[1:] // after its flags
		length, skip := binary.Uvarint(encoded)
		name := strings.TrimPrefix(string(encoded[skip:][:length]), "*")
		for slot := table + itabMethods; nameAt[pointers[slot]] != ""; slot += 8 {
			methods[name] = append(methods[name], nameAt[pointers[slot]])
		}
	}
	return methods, err
}

// relocations returns the pointers that the loader fills in, by their addresses.
func relocations(file *elf.File) (map[uint64]uint64, error) {
	pointers := map[uint64]uint64{}
	for _, section := range file.Sections {
		if section.Type != elf.SHT_RELA {
			continue
		}
		entries := make([]elf.Rela64, section.Size/section.Entsize)
		if err := binary.Read(section.Open(), binary.LittleEndian, entries); err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if elf.R_X86_64(elf.R_TYPE64(entry.Info)) == elf.R_X86_64_RELATIVE {
				pointers[entry.Off] = uint64(entry.Addend)
			}
		}
	}
	return pointers, nil
}
