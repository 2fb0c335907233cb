package geo

// MaxLevel is the finest level of tiles.
const MaxLevel = 30

// Tile returns the key of the HERE tile that holds p. A tile's side is 360/2^level degrees, and
// its key is 4^level plus the interleaved bits of its column and row. It owns its south and west
// borders; longitude 180 is -180, and latitude 90 belongs to the tile south of it.
func Tile(p Point, level int) (int64, error) {
	var key [1]int64
	_, err := Tiles(key[:], []float64{p.Lat}, []float64{p.Lon}, level)
	return key[0], err
}

// Tiles fills keys with the Tile of each latitude and longitude. It stops at the first error, and
// returns how many it did.
func Tiles(keys []int64, lats, lons []float64, level int) (int, error) {
	if level < 0 || level > MaxLevel {
		return 0, ErrLevel
	}
	side := int64(1) << level
	scale, first := float64(side), side*side
	lats, lons = lats[:len(keys)], lons[:len(keys)]
	for i := range keys {
		if err := (Point{lats[i], lons[i]}).Check(); err != nil {
			return i, err
		}
		column := int64((lons[i]+180)/360*scale) & (side - 1)
		row := min(int64((lats[i]+90)/360*scale), (side-1)>>1)
		key := first | interleave(column&0xffff, row&0xffff)
		if level > 16 {
			key |= interleave(column>>16, row>>16) << 32
		}
		keys[i] = key
	}
	return len(keys), nil
}

// interleave spreads the 16 bits of each of two numbers, side by side in one word, and merges them.
func interleave(even, odd int64) int64 {
	bits := even | odd<<32
	bits = (bits | bits<<8) & 0x00ff00ff00ff00ff
	bits = (bits | bits<<4) & 0x0f0f0f0f0f0f0f0f
	bits = (bits | bits<<2) & 0x3333333333333333
	bits = (bits | bits<<1) & 0x5555555555555555
	return int64(uint32(bits | bits>>31))
}
