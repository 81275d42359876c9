package armid

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParse(t *testing.T) {
	group, corp := Scope{Subscription: "s", Group: "g"}, Scope{ManagementGroup: "corp"}
	for id, want := range map[string]Resource{
		"/subscriptions/s/resourceGroups/g":                         {Scope{Subscription: "s"}, nil, GroupType, "g"},
		"/subscriptions/s/providers/A.B/c/x":                        {Scope{Subscription: "s"}, nil, "A.B/c", "x"},
		"/SUBSCRIPTIONS/s/resourcegroups/g/PROVIDERS/A.B/c/x/d/y":   {group, nil, "A.B/c/d", "x/y"},
		group.ID() + "/providers/A.B/c/providers/providers/E.F/g/z": {group, []string{"A.B/c"}, "E.F/g", "z"},
		corp.ID() + "/providers/A.B/c/x":                            {corp, nil, "A.B/c", "x"},
		corp.ID():                                                   {Scope{}, nil, "Microsoft.Management/managementGroups", "corp"},
		corp.ID() + "/subscriptions/s":                              {Scope{}, nil, "Microsoft.Management/managementGroups/subscriptions", "corp/s"},
	} {
		got, ok := Parse(id)
		require.True(t, ok, id)
		assert.Equal(t, want, got)
		if want.Hosts == nil {
			again, err := Build(got.Scope.ID(), got.Type, strings.Split(got.Name, "/")...)
			require.NoError(t, err)
			assert.Equal(t, strings.ToLower(id), strings.ToLower(again))
		}
	}
	for _, id := range []string{"", "/", "/subscriptions/s", "providers/A.B/c/x", "/providers/A.B", "/providers/A.B/c", "/providers/A.B/c/x/",
		"/providers/A.B/c//d/y", "/subscriptions//providers/A.B/c/x", "/providers/A.B/c/x/providers/E.F", "/subscriptions/s/a/b/c/d"} {
		_, ok := Parse(id)
		assert.False(t, ok, id)
	}
}

func TestParseScope(t *testing.T) {
	for _, want := range []Scope{{ManagementGroup: "m"}, {Subscription: "s"}, {Subscription: "s", Group: "g"}} {
		got, ok := ParseScope(want.ID())
		assert.True(t, ok)
		assert.Equal(t, want, got)
	}
	for _, id := range []string{"", "/", "/subscriptions/", "/subscriptions/s/", "/subscriptions/s/resourceGroups/", "/providers/A.B/c/x"} {
		_, ok := ParseScope(id)
		assert.False(t, ok, id)
	}
}

// The results are those of ARM's engine. An empty one is an error.
func TestCall(t *testing.T) {
	const other = "11111111-2222-3333-4444-555555555555"
	tenant, corp, subscription, group := Scope{}, Scope{ManagementGroup: "corp"}, Scope{Subscription: "s"}, Scope{Subscription: "s", Group: "g"}
	for _, c := range []struct {
		at         Scope
		call, want string
	}{
		{group, "resourceId A.B/c/d  y", "/subscriptions/s/resourceGroups/g/providers/A.B/c/y"},
		{group, "resourceId  A.B/c x", "/subscriptions/s/resourceGroups//providers/A.B/c/x"},
		{group, "resourceId " + GroupType + " x", "/subscriptions/s/resourceGroups/g/providers/" + GroupType + "/x"},
		{tenant, "resourceId /A.B/c x y", "/providers/A.B/c/x"},
		{group, "resourceId A.B/c/d x/y", ""},
		{group, "resourceId a b c A.B/c x", ""},
		{subscription, "resourceId " + GroupType + " x", "/subscriptions/s/resourceGroups/x"},
		{subscription, "resourceId g A.B/c x", ""},
		{corp, "resourceId A.B/c x", "/providers/A.B/c/x"},
		{tenant, "resourceId " + other + " " + GroupType + "/ x", "/subscriptions/" + other + "/resourceGroups/x"},
		{tenant, "resourceId  g A.B/c x", ""},
		{group, "subscriptionResourceId A.B/c x", "/subscriptions/s/providers/A.B/c/x"},
		{corp, "subscriptionResourceId A.B/c x", ""},
		{corp, "managementGroupResourceId A.B/c/d x y", ManagementGroups + "corp/providers/A.B/c/x/d/y"},
		{group, "managementGroupResourceId m A.B/c x", ManagementGroups + "m/providers/A.B/c/x"},
		{group, "managementGroupResourceId A.B/c x", ""},
		{group, "managementGroupResourceId A.B/c/d x y", ManagementGroups + "A.B/c/d/providers/A.B/c/x/d/y"},
		{group, "tenantResourceId q A.B/c x", ""},
		{group, "extensionResourceId /subscriptions//s/ " + GroupType + " x", "/subscriptions/s/providers/" + GroupType + "/x"},
		{group, "extensionResourceId / A.B/c x", ""},
	} {
		words := strings.Split(c.call, " ")
		got, err := Call(words[0], c.at, words[1:])
		assert.Equal(t, c.want == "", err != nil, c.call)
		assert.Equal(t, c.want, got, c.call)
	}
}
