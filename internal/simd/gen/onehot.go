package main

import (
	"encoding/binary"

	. "github.com/mmcloughlin/avo/build"   //nolint:revive,staticcheck // avo programs read as assembly
	. "github.com/mmcloughlin/avo/operand" //nolint:revive,staticcheck // as above
)

// spreadOneHot writes the kernel of env.spread. Its stores bound it, so AVX-512 has none of its own.
// A vector of the result comes from 16 neighbouring slots: each byte picks its slot, and compares
// it with the value that it stands for.
func spreadOneHot() {
	const window, cardSlots, ranks, suits = 16, 36, 13, 4
	var slots, values []byte // of each byte of a one-hot observation
	for slot := range byte(envCompactSize) {
		high := byte(ranks)
		if slot >= cardSlots {
			high = suits
		}
		for value := range high {
			slots, values = append(slots, slot), append(values, value+1)
		}
	}
	type part struct{ to, from, table int }
	var parts []part
	data := GLOBL("oneHotTables", RODATA|NOPTR)
	for to := 0; to < len(slots); to += avx2.bytes {
		p := part{to: min(to, len(slots)-avx2.bytes), table: 2 * to}
		p.from = min(int(slots[p.to]), envCompactSize-window)
		for i := 0; i < avx2.bytes; i += 8 {
			DATA(p.table+i, U64(binary.LittleEndian.Uint64(slots[p.to+i:])-uint64(p.from)*0x0101010101010101))
		}
		for i := 0; i < avx2.bytes; i += 8 {
			DATA(p.table+avx2.bytes+i, U64(binary.LittleEndian.Uint64(values[p.to+i:])))
		}
		parts = append(parts, p)
	}

	TEXT("spreadAVX2", NOSPLIT, "func(oneHot, compact *byte, n int)")
	Pragma("noescape")
	to, from, n := Mem{Base: intArg("oneHot")}, Mem{Base: intArg("compact")}, intArg("n")
	Label("observation")
	for _, p := range parts {
		v := YMM()
		VBROADCASTI128(from.Offset(p.from), v)
		VPSHUFB(data.Offset(p.table), v, v)
		VPCMPEQB(data.Offset(p.table+avx2.bytes), v, v)
		VPABSB(v, v)
		VMOVDQU(v, to.Offset(p.to))
	}
	ADDQ(U32(len(slots)), to.Base)
	ADDQ(U8(envCompactSize), from.Base)
	DECQ(n)
	JNZ(LabelRef("observation"))
	VZEROUPPER()
	RET()
}
