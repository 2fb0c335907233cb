package geo

// MaxLevel is the finest level of tiles.
const MaxLevel = 30

// Tile returns the key of the HERE tile that holds p. A tile's side is 360/2^level degrees, and
// its key is 4^level plus the interleaved bits of its column and row. It owns its south and west
// borders; longitude 180 is -180, and latitude 90 belongs to the tile south of it.
func Tile(p Point, level int) (int64, error) {
	if err := p.Check(); err != nil {
		return 0, err
	}
	if level < 0 || level > MaxLevel {
		return 0, ErrLevel
	}
	side := int64(1) << level
	column := int64((p.Lon+180)/360*float64(side)) & (side - 1)
	row := min(int64((p.Lat+90)/360*float64(side)), (side-1)>>1)
	return side*side | spread(row)<<1 | spread(column), nil
}

// spread moves each of the low 32 bits to twice its position.
func spread(bits int64) int64 {
	bits = (bits | bits<<16) & 0x0000ffff0000ffff
	bits = (bits | bits<<8) & 0x00ff00ff00ff00ff
	bits = (bits | bits<<4) & 0x0f0f0f0f0f0f0f0f
	bits = (bits | bits<<2) & 0x3333333333333333
	return (bits | bits<<1) & 0x5555555555555555
}
