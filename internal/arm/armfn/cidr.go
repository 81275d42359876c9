package armfn

import (
	"fmt"
	"math/big"
	"net/netip"
	"strings"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func readNetwork(s string) (netip.Prefix, error) {
	network, err := netip.ParsePrefix(strings.TrimSpace(s))
	if addr, notAddr := netip.ParseAddr(strings.TrimSpace(s)); notAddr == nil {
		return addr.Prefix(classfulPrefix(addr))
	}
	if err != nil {
		return network, fmt.Errorf("%q is not a network in CIDR notation, such as 10.0.0.0/16", s)
	}
	return network.Masked(), nil
}

// classfulPrefix is what ARM assumes for an address that comes with no prefix.
func classfulPrefix(addr netip.Addr) int {
	switch first := addr.AsSlice()[0]; {
	case addr.Is6():
		return 64
	case first < 128:
		return 8
	case first < 192:
		return 16
	}
	return 24
}

// blockSize is how many addresses like base a prefix of that length covers.
func blockSize(base netip.Addr, prefix int) *big.Int {
	return new(big.Int).Lsh(big.NewInt(1), uint(base.BitLen()-prefix))
}

// offset returns the address n+more after base, wrapping around at the ends of the address space.
func offset(base netip.Addr, n *big.Int, more int64) netip.Addr {
	bytes := base.AsSlice()
	sum := new(big.Int).SetBytes(bytes)
	addr, _ := netip.AddrFromSlice(sum.Add(sum, n).Add(sum, big.NewInt(more)).Mod(sum, blockSize(base, 0)).FillBytes(bytes))
	return addr
}

func parseCIDR(a args) (ojson.Value, error) {
	network, err := readNetwork(a.text(0))
	if err != nil {
		return nil, err
	}
	base, prefix := network.Addr(), network.Bits()
	zero := netip.PrefixFrom(base, 0).Masked().Addr()
	mask := netip.PrefixFrom(offset(zero, blockSize(base, 0), -1), prefix).Masked().Addr()
	var out ojson.Object
	add := func(key string, addr netip.Addr) {
		out = append(out, ojson.Member{Key: key, Value: ojson.String(addr.String())})
	}
	add("network", base)
	add("netmask", mask)
	low, high := base, offset(base, blockSize(base, prefix), -1)
	if base.Is4() {
		add("broadcast", high)
		if prefix < 31 {
			low, high = low.Next(), high.Prev()
		} else {
			high = low
		}
	}
	add("firstUsable", low)
	add("lastUsable", high)
	return append(out, ojson.Member{Key: "cidr", Value: ojson.Int(prefix)}), nil
}

func cidrSubnet(a args) (ojson.Value, error) {
	network, err := readNetwork(a.text(0))
	if err != nil {
		return nil, err
	}
	base, prefix, index := network.Addr(), a.int(1), big.NewInt(a.int(2))
	if prefix < int64(network.Bits()) || prefix > int64(base.BitLen()) {
		return nil, fmt.Errorf("the new prefix must be from %d to %d, not %d", network.Bits(), base.BitLen(), prefix)
	}
	if index.Sign() < 0 || index.BitLen() > int(prefix)-network.Bits() {
		return nil, fmt.Errorf("%s has no /%d subnet with the index %d", network, prefix, index)
	}
	start := offset(base, index.Mul(index, blockSize(base, int(prefix))), 0)
	return ojson.String(netip.PrefixFrom(start, int(prefix)).String()), nil
}

func cidrHost(a args) (ojson.Value, error) {
	network, err := readNetwork(a.text(0))
	if err != nil {
		return nil, err
	}
	if _, err := a.int32(1); err != nil {
		return nil, err
	}
	// ARM takes a negative index, and answers with an address before the first host.
	index, hosts := big.NewInt(a.int(1)), blockSize(network.Addr(), network.Bits())
	if hosts.Sub(hosts, big.NewInt(2)); index.Sign() >= 0 && index.Cmp(hosts) >= 0 {
		return nil, fmt.Errorf("%s has no host with the index %d", network, index)
	}
	return ojson.String(offset(network.Addr(), index, 1).String()), nil
}
