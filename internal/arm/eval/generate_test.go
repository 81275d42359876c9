package eval_test

import (
	"math/rand/v2"
	"strings"
)

// grammar has, for each kind of expression, its forms. In a form, § and a letter is an expression of that kind.
// The kinds with capital letters have leaves under the small letter.
var grammar = map[byte][]string{
	's': {"''", "'a'", "'A'", "'b'", "'abc'", "'aBc-Def'", "' a b '", "'a,b;c'", "','", "'it''s'", "'[x]'", "'10'", "'-7'", "'true'", "'False'",
		"'1.5'", "'é'", "'Ärger'", "'_x'", "'a-b'", "'a_b'", "'Z9'", "'日本'", "'a\"b\\c'", "'%41+%'", "'a\tb\n'", "'key'", "'0'", "'1e3'", "'1,000'"},
	'i': {"0", "1", "2", "3", "-1", "5", "16", "1", "2", "0", "100", "-12", "2147483647", "9223372036854775807", "-9223372036854775807"},
	'b': {"true()", "false()"},
	'a': {"createArray()", "createArray(1, 2, 3)", "createArray('a', 'B', 'a')", "createArray(§v, §v)", "createArray(3, 1, 2, 1)", "createArray(§o, §o)", "createArray(§a, createArray(1))"},
	'o': {"createObject()", "createObject('a', 1, 'b', 2)", "createObject('key', §v, 'A', §v)", "createObject('b', createObject('a', §v), '_x', null())"},
	'v': {"§s", "§s", "§i", "§i", "§b", "null()", "createArray(§i)", "createObject('a', §s)"},
	'n': {"§I", "§I", "json('1.5')", "json('2.0')", "float(§I)", "float(§S)"},
	'k': {"'a'", "'b'", "'key'", "'A'", "0", "1"},
	'S': {"concat(§S, §S)", "concat(§S, §I, §B)", "format(§f, §V, §V)", "format(§f, §I, §S)", "join(§A, §S)", "replace(§S, §S, §S)", "substring(§S, §I)",
		"substring(§S, §I, §I)", "padLeft(§S, §I)", "padLeft(§I, §I, §S)", "toLower(§S)", "toUpper(§S)", "trim(§S)", "uniqueString(§S)",
		"getRoleAssignmentName(createObject('scope', '/', 'principalId', §G, 'roleDefinitionId', concat('/providers/Microsoft.Authorization/roleDefinitions/', §G)))",
		"uniqueString(§S, §S, §S)", "guid(§S)", "guid(§S, §S)", "string(§V)", "string(§O)", "base64(§S)", "base64ToString(base64(§S))", "base64ToString(§S)",
		"dataUri(§S)", "dataUriToString(dataUri(§S))", "dataUriToString(§D)", "first(§S)", "last(§S)", "take(§S, §I)", "skip(§S, §I)", "uri(§u, §r)", "uri(§u, §r)",
		"buildUri(§w)", "buildUri(§w)", "buildUri(parseUri(§U))", "uriComponent(§S)", "uriComponentToString(§S)", "cidrSubnet(§h, §p, §I)", "cidrHost(§c, §I)", "dateTimeAdd(§t, §d)", "dateTimeAdd(§t, §d, §g)",
		"dateTimeFromEpoch(§I)", "if(§B, §S, §S)", "resourceId(§T)", "resourceId(§S, §T)", "resourceId(§G, §S, §T)", "subscriptionResourceId(§T)",
		"subscriptionResourceId(§G, §T)", "tenantResourceId(§T)", "managementGroupResourceId(§S, §T)", "managementGroupResourceId(§T)",
		"extensionResourceId(resourceId(§T), §T)", "extensionResourceId(§e, §T)", "resourceId(§G, §T)", "resourceGroup().id", "resourceGroup().location",
		"subscription().id", "tenant().id", "deployment().name", "managementGroup().id"},
	'I': {"add(§I, §I)", "sub(§I, §I)", "mul(§I, §I)", "div(§I, §I)", "mod(§I, §I)", "min(§I, §I)", "max(§I, §I, §I)", "min(§A)", "max(§A)", "int(§S)", "int(§I)",
		"length(§S)", "length(§A)", "length(§O)", "indexOf(§S, §S)", "lastIndexOf(§S, §S)", "indexOf(§A, §V)", "lastIndexOf(§A, §V)", "dateTimeToEpoch(§t)",
		"reduce(§A, 0, lambda('x', 'y', add(lambdaVariables('x'), lambdaVariables('y'))))"},
	'B': {"not(§B)", "and(§B, §B)", "or(§B, §B, §B)", "equals(§V, §V)", "equals(§n, §n)", "less(§S, §S)", "less(§n, §n)", "lessOrEquals(§S, §S)",
		"lessOrEquals(§I, §I)", "greater(§S, §S)", "greater(§n, §n)", "greaterOrEquals(§S, §S)", "greaterOrEquals(§I, §I)", "bool(§S)", "bool(§I)", "empty(§V)",
		"contains(§S, §S)", "contains(§A, §V)", "contains(§O, §S)", "like(§S, §S)", "like(§S, §l)", "startsWith(§S, §S)", "endsWith(§S, §S)"},
	'A': {"createArray(§V, §V, §V)", "concat(§A, §A)", "split(§S, §S)", "split(§S, §A)", "range(§I, §I)", "array(§V)", "take(§A, §I)", "skip(§A, §I)", "flatten(§A)",
		"flatten(createArray(§A, §A))", "distinct(§A)", "union(§A, §A)", "intersection(§A, §A)", "items(§O)", "objectKeys(§O)", "map(§A, lambda('x', createArray(lambdaVariables('x'), §V)))",
		"map(§A, lambda('x', 'i', lambdaVariables('i')))", "filter(§A, lambda('x', not(equals(lambdaVariables('x'), §V))))",
		"filter(§A, lambda('x', 'i', less(lambdaVariables('i'), §I)))", "sort(§A, lambda('x', 'y', less(lambdaVariables('x'), lambdaVariables('y'))))",
		"sort(§A, lambda('x', 'y', greaterOrEquals(lambdaVariables('x'), lambdaVariables('y'))))"},
	'O': {"createObject(§S, §V, §S, §V)", "union(§O, §O)", "union(§O, §O, §O)", "intersection(§O, §O)", "shallowMerge(createArray(§O, §O))", "parseCidr(§c)", "parseUri(§U)",
		"toObject(§A, lambda('x', string(lambdaVariables('x'))))", "toObject(§A, lambda('x', lambdaVariables('x')), lambda('x', §V))",
		"groupBy(§A, lambda('x', string(lambdaVariables('x'))))", "mapValues(§O, lambda('x', array(lambdaVariables('x'))))", "json(string(§O))", "base64ToJson(base64(§j))"},
	'V': {"§S", "§S", "§I", "§B", "§A", "§O", "§n", "json(§j)", "coalesce(§V, §V)", "coalesce(null(), §V)", "first(§A)", "last(§A)", "§A[§I]", "§O[§S]", "§O.a", "tryGet(§V, §k)",
		"tryGet(§O, §k, §k)", "tryGet(§A, §I)", "indexFromEnd(§A, §I)", "tryIndexFromEnd(§V, §I)", "tryIndexFromEnd(§A, §I, §k)", "if(§B, §V, fail(§S))", "max(§n, §n)",
		"min(§n, §n, §n)", "float(§n)", "coalesce(§V, fail(§S))",
		"reduce(§A, §V, lambda('x', 'y', 'i', createArray(lambdaVariables('x'), lambdaVariables('i'))))"},
	'f': {"'{0}'", "'{0}-{1}'", "'{1}{0}{1}'", "'{{{0}}}'", "'{0,6}|{1,-6}|'", "'{0:D3}'", "'{0:x}'", "'{0:X4}'", "'{0:N0}'", "'{0:F2}'", "'{0:000}'",
		"'{0:#,##0.00}'", "'{2}'", "'{'", "'a}'", "'{a}'", "'{0:}'", "§S"},
	'j': {"'null'", "'1'", "'-1.50'", "'1e3'", "'\"a\"'", "'[1, 2,]'", "'{\"a\": {\"b\": [1.0]}}'", "'{a: ''b''}'", "'{\"a\": 1, \"a\": 2}'", "'[1 /* c */]'", "'{'", "''", "'nope'",
		"'\"2024-01-01T00:00:00+01:00\"'", "'\"\\u00e9\\n\"'", "'12345678901234567'", "'[0.00001, 1e21, 123456789.125]'"},
	'u': {"'https://example.com'", "'https://example.com/'", "'https://Example.com:443/a/b'", "'http://example.com:8080/a/b/?q=1#f'", "'https://u:p@example.com/a b/'", "'example.com'", "''"},
	'U': {"§u", "uri(§u, §r)", "'sb://A.b:443/x/../y?z z#f'", "'http://[::1]:81/a//b?'", "'http://a.b:99999'"},
	'w': {"createObject('scheme', 'https', 'host', 'Example.com', 'path', §r)", "createObject('Scheme', 'HTTP', 'HOST', 'a.b', 'port', §I, 'query', §r)",
		"createObject('scheme', 'sb', 'host', '::1', 'port', 443, 'path', §S, 'query', §S)", "createObject('scheme', 'https')", "§O"},
	'l': {"'*'", "'a*'", "'*C'", "'a*b*'", "'*-*f'", "'a?c'", "'**'", "'ä*'"},
	'r': {"''", "'c'", "'/c'", "'../c'", "'./c/../d/'", "'?x=1'", "'#y'", "'c d.json?sig=a%2Bb&x=%20'", "'//other.com/x'", "'https://other.com'", "'é'", "'a%41%'", "'c\\d'", "'a[0]|{x}'", "'c//d'"},
	'D': {"'data:,a%20b'", "'data:;base64,YQ=='", "'data:text/plain;charset=utf-8;base64,w6k='", "'data:text/plain,a+b'", "'a,b'", "'data:;base64,!'", "'data:text/plain;charset=utf8;base64,YQ=='"},
	'c': {"'10.0.0.0/16'", "'10.1.2.3/24'", "'192.168.0.0/30'", "'192.168.0.5/31'", "'192.168.0.5/32'", "'0.0.0.0/0'", "'fdad:3236:5555::/48'", "'fdad::/126'", "'2001:DB8::1/128'", "'10.0.0.0/33'", "'nope'", "''", "'10.0.0.0'"},
	// The engine lists every subnet, so these keep their number small.
	'h': {"'10.0.0.0/16'", "'10.1.2.3/24'", "'192.168.0.0/30'", "'192.168.0.5'", "'fdad:3236:5555::/48'", "'nope'"},
	'p': {"8", "16", "20", "24", "28", "31", "32", "33", "52", "56", "0"},
	't': {"'2024-02-29T12:30:45Z'", "'2023-12-31 23:59:59Z'", "'20240131T010203Z'", "'2024-06-01'", "'2024-06-01T08:00:00.125+05:30'", "'2024-06-01T08:00:00'", "'6/1/2024 8:05:00 PM'",
		"'1969-07-20T20:17:40-04:00'", "'Sat, 01 Jun 2024 08:00:00 GMT'", "'2023-02-29'", "'nope'", "''", "'9999-12-31T00:00:00Z'"},
	'd': {"'P1D'", "'-P9D'", "'PT1H'", "'P1Y'", "'P13M'", "'P1Y2M3DT4H5M6S'", "'PT0.5S'", "'-PT90M'", "'P'", "'PT'", "'1D'", "'P1W'", "'P0D'"},
	'g': {"'u'", "'o'", "'s'", "'r'", "'d'", "'D'", "'g'", "'M'", "'y'", "'T'", "'yyyy-MM-dd'", "'yyyyMMddTHHmmssZ'", "'yy M d H m s'", "'ddd dddd MMM MMMM'", "'hh:mm tt'",
		"'ss.fff ss.FFF'", "'K z zz zzz'", "'\\d ''at'' \"h\"'", "'%d'", "'x'", "'U'", "'ffffffff'"},
	'T': {"'Example.Net/widgets', §S", "'Example.Net/widgets', 'w'", "'Example.Net/widgets/parts', §S, §S", "'Example.Net/widgets/', 'w'", "'Example.Net/widgets/parts', 'w'",
		"'Example.Net/widgets', 'a/b'", "'Microsoft.Resources/resourceGroups', 'g'", "'widgets', 'w'", "'Example.Net/widgets', '/w'"},
	'G': {"'11111111-2222-3333-4444-555555555555'", "'11111111-2222-3333-4444-555555555555'", "§s"},
	'e': {"'/subscriptions/s'", "'/subscriptions/s/resourceGroups/g/'", "'/'", "''", "'Example.Net/widgets/w'", "'/providers/Example.Net/widgets/w'"},
}

// generate returns a random expression of a kind. Now and then a part has the wrong kind, or a call an argument too many.
func generate(random *rand.Rand, kind byte, depth int) string {
	const typed = "SIBAOV"
	if strings.IndexByte(typed, kind) >= 0 && depth <= 0 {
		kind |= 0x20
	}
	forms := grammar[kind]
	parts := strings.Split(forms[random.IntN(len(forms))], "§")
	out := parts[0]
	for _, part := range parts[1:] {
		inner := part[0]
		if random.IntN(25) == 0 && inner != 'p' && !strings.HasPrefix(part[1:], "[") && !strings.HasPrefix(part[1:], ".") {
			inner = 'V'
		}
		out += generate(random, inner, depth-1-random.IntN(2))
		if random.IntN(100) == 0 && part[1:] == ")" {
			out += ", 1"
		}
		out += part[1:]
	}
	return out
}
