package kafka

import (
	"path/filepath"

	"github.com/runnel-sql/runnel/internal/disk"
	"github.com/runnel-sql/runnel/internal/stored"
)

const firstStartName = "start"

// keepFirstStart makes "latest" mean the moment of the job's first start, even if it fails before
// its first checkpoint. Otherwise the records that came in between would be passed over.
func (r *reading) keepFirstStart(partitions []*partition) error {
	mode := r.startMode()
	if r.scan.Dir == "" || r.scan.Resumed || mode != latestMode && (mode != groupMode || offsetReset.Get(r.Options) != "latest") {
		return nil
	}
	fsys, path := disk.From(r.ctx), filepath.Join(r.scan.Dir, firstStartName)
	first := map[string]position{}
	if err := stored.ReadFile(fsys, path, storedVersion, &first); disk.IgnoreMissing(err) != nil {
		return err
	}
	for _, p := range partitions {
		key := mode + " " + groupID.Get(r.Options) + " " + p.id.String()
		if at, known := first[key]; known && at.TopicID == p.TopicID {
			p.Offset = at.Offset
		}
		first[key] = p.position
	}
	return stored.WriteFile(fsys, path, storedVersion, first)
}
