// Package prefault, when imported, has another core bring in the memory that the libraries are about to fill as they set
// themselves up. It imports next to nothing, so Go initialises it before them.
package prefault
