package golf

import (
	"cmp"
	"encoding/binary"

	"github.com/golfgym/golfgym/internal/bad"
)

// Assemble sets v from the parts that Row, Waste and StockCounts return. If no game has them it
// says why, and leaves v as it is. It allocates only for an error.
func (v *View) Assemble(rules Rules, rows *[ColumnCards]uint64, waste Rank, low, high uint64) error {
	const top = 0x80 * eachByte
	var (
		// wrong collects the top bit of each byte that is out of range.
		wrong   = above(low, Suits) | above(high, Suits) | above(uint64(waste), uint64(King))
		stray   = low&0xff | high>>(8*(King+1-8))
		heights uint64
		covered = uint64(top >> 8) // the columns that have a card at every depth so far
		counts  [16]uint8
	)
	for _, row := range rows {
		filled := above(row, 0)
		wrong |= above(row, uint64(King)) | filled&^covered
		covered = filled
		heights += filled >> 7
		counts[row&15]++
		counts[row>>8&15]++
		counts[row>>16&15]++
		counts[row>>24&15]++
		counts[row>>32&15]++
		counts[row>>40&15]++
		counts[row>>48&15]++
	}
	counts[waste&15]++
	counts[NoRank] = 0
	wrong |= above(low+binary.LittleEndian.Uint64(counts[:]), Suits) | above(high+binary.LittleEndian.Uint64(counts[8:]), Suits)
	stock := (low + high) * eachByte >> 56
	if wrong|stray != 0 || stock+min(uint64(waste), 1) > MaxStock || !rules.Valid() {
		return partsError(rules, rows, waste, low, high)
	}
	v.rows, v.stock, v.waste, v.rules = *rows, [2]uint64{low, high + stock*stockUnit}, waste, rules
	v.cards, v.heights = uint8(heights*eachByte>>56), bytesToNibbles(heights)
	v.setLegal()
	return nil
}

// above sets the top bit of each byte of x that exceeds most, which is below 128.
func above(x, most uint64) uint64 {
	return (x&(0x7f*eachByte) + (0x7f-most)*eachByte | x) & (0x80 * eachByte)
}

func bytesToNibbles(x uint64) uint32 {
	x = (x | x>>4) & 0x00ff00ff00ff00ff
	x = (x | x>>8) & 0x0000ffff0000ffff
	return uint32(x | x>>16)
}

// partsError names what is wrong with parts that Assemble refused.
func partsError(rules Rules, rows *[ColumnCards]uint64, waste Rank, low, high uint64) error {
	if waste > King {
		return bad.Input("the waste has rank %d, and ranks run from 1 to 13", waste)
	}
	b := Board{Rules: rules, Waste: Card(waste)}
	for c := range b.Columns {
		for depth, row := range rows {
			switch r := Rank(row >> (8 * c)); {
			case r > King:
				return bad.Input("column %d has rank %d, and ranks run from 1 to 13", c+1, r)
			case r != NoRank && len(b.Columns[c]) < depth:
				return bad.Input("column %d has a card under an empty place", c+1)
			case r != NoRank:
				b.Columns[c] = append(b.Columns[c], Card(r))
			}
		}
	}
	for r := Ace; r <= King; r++ {
		for range uint8([2]uint64{low, high}[r/8] >> (r % 8 * 8)) {
			b.Stock = append(b.Stock, Card(r))
		}
	}
	return cmp.Or(b.check(), bad.Input("a byte that stands for no column or rank is not zero"))
}
