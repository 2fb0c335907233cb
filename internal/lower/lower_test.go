package lower

import "testing"

func TestAFingerprintFollowsAnAddressButNotItsCredentials(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"orders;refunds", "orders;returns", false},
		{"postgres://ann:old@db/shop?password=old", "postgres://ann:new@db/shop?password=new", true},
		{"jdbc:sqlserver://db;password=old", "jdbc:sqlserver://db;password=new", true},
		{"postgres://db/shop", "postgres://db/depot", false},
	} {
		if same := fingerprint(c.a) == fingerprint(c.b); same != c.same {
			t.Errorf("%s and %s: same is %v", c.a, c.b, same)
		}
	}
}
