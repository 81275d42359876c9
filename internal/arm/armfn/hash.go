package armfn

import (
	"encoding/base32"
	"encoding/binary"
	"math/bits"
	"strings"

	"github.com/google/uuid"

	"github.com/bicepx/bicepx/internal/arm/ojson"
)

func guid(a args) (ojson.Value, error) {
	namespace := uuid.MustParse("11fb06fb-712d-4ddd-98c7-e71bbd588830")
	return ojson.String(uuid.NewSHA1(namespace, []byte(strings.Join(a.texts(), "-"))).String()), nil
}

func uniqueString(a args) (ojson.Value, error) {
	hash := binary.BigEndian.AppendUint64(nil, murmur64([]byte(strings.Join(a.texts(), "-"))))
	return ojson.String(strings.ToLower(base32.StdEncoding.EncodeToString(hash)[:13])), nil
}

// murmur64 is the two-lane, 64-bit variant of MurmurHash3 that ARM uses. No published library has it.
func murmur64(data []byte) uint64 {
	const c1, c2 = 0x239b961b, 0xab0e9789
	var low, high uint32
	for rest := data; ; rest = rest[8:] {
		var block [8]byte
		n := copy(block[:], rest)
		low ^= bits.RotateLeft32(binary.LittleEndian.Uint32(block[:4])*c1, 15) * c2
		second := bits.RotateLeft32(binary.LittleEndian.Uint32(block[4:])*c2, 17) * c1
		if n < len(block) {
			high ^= second
			break
		}
		low = (bits.RotateLeft32(low, 19)+high)*5 + 0x561ccd1b
		high = (bits.RotateLeft32(high^second, 13)+low)*5 + 0x0bcaa747
	}
	low ^= uint32(len(data))
	high ^= uint32(len(data))
	low += high
	low, high = avalanche(low), avalanche(high+low)
	low += high
	return uint64(high+low)<<32 | uint64(low)
}

func avalanche(h uint32) uint32 {
	h = (h ^ h>>16) * 0x85ebca6b
	h = (h ^ h>>13) * 0xc2b2ae35
	return h ^ h>>16
}
