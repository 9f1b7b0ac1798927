// Package eval plays agents on the same deals and says which is better, by how much and how surely.
//
// [Compare] plays a [Match] and returns a [Result], which package report shows as text or as a page.
// A match can be cut into shards that [Merge] joins, and one that writes a file can be resumed.
// Apart from its timings, a result depends on none of that, nor on the number of workers.
package eval
