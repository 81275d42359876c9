package types

type literalSet struct{}
