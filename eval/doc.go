// Package eval plays agents on the same deals and says which is better, by how much and how surely.
package eval
