package bind

import (
	"github.com/runnel-sql/runnel/internal/plan"
	"github.com/runnel-sql/runnel/internal/syntax"
)

func (s *scope) matchRecognize(m *syntax.MatchRecognize) (plan.Node, error) {
	return nil, syntax.Errorf(m, "MATCH_RECOGNIZE is not supported")
}
