// Package report shows the result of a comparison to people: as text, and as one HTML page.
package report
