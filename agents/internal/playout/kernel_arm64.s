// The playout kernel for NEON, which avo cannot write. It follows internal/simd/gen/playout.go step
// by step, on 16 lanes at a time.

#include "go_asm.h"
#include "textflag.h"

#define ROW(n) ((n)*const_Lanes)(R3)
#define ORDER(n) ROW(const_rowOrders+(n))

// Go's assembler lacks these three. Their operands are register numbers, the result last.
#define MUL_8H(m, n, d) WORD $(0x4e609c00 | (m)<<16 | (n)<<5 | (d))
#define UMULL_4S(m, n, d) WORD $(0x2e60c000 | (m)<<16 | (n)<<5 | (d))
#define UMULL2_4S(m, n, d) WORD $(0x6e60c000 | (m)<<16 | (n)<<5 | (d))

// V0 to V8 hold the table, and V15 to V21 the running sums of the playable columns' weights. V26 to
// V29 are scratch.
#define SIXTEENS V9
#define MULTIPLIERS 10
#define WORD_ONES V11
#define ONES V12
#define LOW_BYTES V13
#define ALIVE V14
#define TOTAL V21
#define LOWER V22
#define HIGHER V23
#define PICK V24
#define WASTE V25
#define BEFORE V30
#define SIZE V31

// WEIGH sets sum to before plus the column's weight if it plays.
#define WEIGH(column, cards, before, sum) \
	FMOVQ ROW(column), F26                 \
	VTBL  V26.B16, [cards.B16], V26.B16    \
	VEOR  LOWER.B16, V26.B16, V27.B16      \
	VEOR  HIGHER.B16, V26.B16, V26.B16     \
	VUMIN V27.B16, V26.B16, V26.B16        \
	VUMIN SIXTEENS.B16, V26.B16, V26.B16   \
	VSUB  V26.B16, SIXTEENS.B16, V26.B16   \
	VADD  V26.B16, before.B16, sum.B16

// SCALE advances the generators of a row, and scales them to below the words in V27.
#define SCALE(seeds, out) \
	FMOVQ ORDER(seeds), F26           \
	MUL_8H(MULTIPLIERS, 26, 26)       \
	VADD  WORD_ONES.H8, V26.H8, V26.H8 \
	FMOVQ F26, ORDER(seeds)           \
	UMULL_4S(26, 27, 28)              \
	UMULL2_4S(26, 27, 29)             \
	VUZP2 V29.H8, V28.H8, out.H8

// PERMUTE sets WASTE to entries[(from+offset) % SIZE].
#define PERMUTE(from, offset, entries) \
	FMOVQ ORDER(offset), F26          \
	VADD  from.B16, V26.B16, V26.B16  \
	VSUB  SIZE.B16, V26.B16, V27.B16  \
	VUMIN V27.B16, V26.B16, V26.B16   \
	FMOVQ ORDER(entries), F27         \
	VTBL  V26.B16, [V27.B16], WASTE.B16

// TAKE plays the column in the lanes whose sum reaches PICK here and not before.
#define TAKE(column, cards, sum) \
	VUMAX PICK.B16, sum.B16, V26.B16       \
	VCMEQ sum.B16, V26.B16, V26.B16        \
	VEOR  BEFORE.B16, V26.B16, V27.B16     \
	VMOV  V26.B16, BEFORE.B16              \
	FMOVQ ROW(column), F28                 \
	VTBL  V28.B16, [cards.B16], V29.B16    \
	VBIT  V27.B16, V29.B16, WASTE.B16      \
	VADD  V27.B16, V28.B16, V28.B16        \
	FMOVQ F28, ROW(column)

// func finishNEON(t *table, blocks *block, n int)
TEXT ·finishNEON(SB), NOSPLIT, $0-24
	MOVD   t+0(FP), R0
	VLD1.P 64(R0), [V0.B16, V1.B16, V2.B16, V3.B16]
	VLD1.P 64(R0), [V4.B16, V5.B16, V6.B16, V7.B16]
	VLD1   (R0), [V8.B16]
	VMOVI  $const_MaxWeight, SIXTEENS.B16
	VMOVI  $1, ONES.B16
	VUSHR  $8, ONES.H8, WORD_ONES.H8
	MOVD   $const_multiplier, R0
	VDUP   R0, V10.H8
	MOVD   $0xff, R0
	VDUP   R0, LOW_BYTES.H8

round:
	MOVD  blocks+8(FP), R3
	MOVD  n+16(FP), R2
	VMOVI $0, ALIVE.B16

block:
	MOVD $(const_Lanes/16), R1

move:
	FMOVQ ROW(const_rowWaste), F26
	VUSHR $4, V26.B16, V26.B16
	VTBL  V26.B16, [V7.B16], LOWER.B16
	VTBL  V26.B16, [V8.B16], HIGHER.B16
	VMOVI $0, BEFORE.B16
	WEIGH(0, V0, BEFORE, V15)
	WEIGH(1, V1, V15, V16)
	WEIGH(2, V2, V16, V17)
	WEIGH(3, V3, V17, V18)
	WEIGH(4, V4, V18, V19)
	WEIGH(5, V5, V19, V20)
	WEIGH(6, V6, V20, TOTAL)

	// PICK counts from 1.
	VAND  LOW_BYTES.B16, TOTAL.B16, V27.B16
	SCALE(const_orderEvenSeeds, PICK)
	VUSHR $8, TOTAL.H8, V27.H8
	SCALE(const_orderOddSeeds, V27)
	VSLI  $8, V27.H8, PICK.H8
	VADD  ONES.B16, PICK.B16, PICK.B16

	// WASTE is the next card of the stock, or zero. Lanes in which nothing plays take it.
	FMOVQ ORDER(const_orderLast), F28
	FMOVQ ORDER(const_orderSize), F31
	PERMUTE(V28, const_orderInner, const_orderScramble)
	PERMUTE(WASTE, const_orderOuter, const_orderCards)
	VUSHR $7, V28.B16, V26.B16
	VSUB  ONES.B16, V26.B16, V26.B16
	VAND  V26.B16, WASTE.B16, WASTE.B16
	VCMEQ BEFORE.B16, TOTAL.B16, V26.B16
	VADD  V26.B16, V28.B16, V28.B16
	FMOVQ F28, ORDER(const_orderLast)

	TAKE(0, V0, V15)
	TAKE(1, V1, V16)
	TAKE(2, V2, V17)
	TAKE(3, V3, V18)
	TAKE(4, V4, V19)
	TAKE(5, V5, V20)
	TAKE(6, V6, TOTAL)
	FMOVQ F25, ROW(const_rowWaste)
	VORR  WASTE.B16, ALIVE.B16, ALIVE.B16

	ADD  $16, R3
	SUBS $1, R1
	BNE  move
	ADD  $((const_rows-1)*const_Lanes), R3
	SUBS $1, R2
	BNE  block
	VMOV ALIVE.D[0], R0
	VMOV ALIVE.D[1], R1
	ORR  R1, R0
	CBNZ R0, round
	RET
