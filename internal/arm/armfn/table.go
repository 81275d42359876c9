package armfn

import "math"

const many = math.MaxInt

// table has each function's name, its least and most arguments, and their kinds.
var table = [...]Func{
	// Logic and comparison
	{"true", 0, 0, nil, constantTrue},
	{"false", 0, 0, nil, constantFalse},
	{"null", 0, 0, nil, constantNull},
	{"not", 1, 1, []kinds{boolean}, not},
	{"and", 2, many, []kinds{boolean}, and},
	{"or", 2, many, []kinds{boolean}, or},
	{"if", 3, 3, []kinds{boolean, anything}, choose},
	{"coalesce", 1, many, []kinds{anything}, coalesce},
	{"equals", 2, 2, []kinds{known}, equals},
	{"less", 2, 2, []kinds{number | text}, less},
	{"lessOrEquals", 2, 2, []kinds{number | text}, lessOrEquals},
	{"greater", 2, 2, []kinds{number | text}, greater},
	{"greaterOrEquals", 2, 2, []kinds{number | text}, greaterOrEquals},
	{"fail", 1, 1, []kinds{text}, fail},

	// Numbers
	{"add", 2, 2, []kinds{integer}, add},
	{"sub", 2, 2, []kinds{integer}, sub},
	{"mul", 2, 2, []kinds{integer}, mul},
	{"div", 2, 2, []kinds{integer}, div},
	{"mod", 2, 2, []kinds{integer}, mod},
	{"min", 1, many, []kinds{number | array}, smallest},
	{"max", 1, many, []kinds{number | array}, largest},
	{"range", 2, 2, []kinds{integer}, rangeOf},

	// Conversions
	{"bool", 1, 1, []kinds{scalar | fraction}, toBool},
	{"int", 1, 1, []kinds{integer | text}, toInt},
	{"float", 1, 1, []kinds{number | text}, toFloat},
	{"string", 1, 1, []kinds{scalar | array | object | inFull}, toString},
	{"json", 1, 1, []kinds{text}, fromJSON},
	{"array", 1, 1, []kinds{known}, toArray},
	{"base64", 1, 1, []kinds{text}, toBase64},
	{"base64ToString", 1, 1, []kinds{text}, base64ToString},
	{"base64ToJson", 1, 1, []kinds{text}, base64ToJSON},
	{"dataUri", 1, 1, []kinds{known&^null | inFull}, dataURI},
	{"dataUriToString", 1, 1, []kinds{text}, dataURIToString},

	// Strings
	{"format", 1, many, []kinds{text, known | inFull}, format},
	{"join", 2, 2, []kinds{array | inFull, text}, join},
	{"split", 2, 2, []kinds{text, text | array}, split},
	{"replace", 3, 3, []kinds{text}, replace},
	{"substring", 2, 3, []kinds{text, integer}, substring},
	{"padLeft", 2, 3, []kinds{text | integer, integer, text}, padLeft},
	{"toLower", 1, 1, []kinds{text}, toLower},
	{"toUpper", 1, 1, []kinds{text}, toUpper},
	{"trim", 1, 1, []kinds{text}, trim},
	{"startsWith", 2, 2, []kinds{text}, startsWith},
	{"endsWith", 2, 2, []kinds{text}, endsWith},
	{"like", 2, 2, []kinds{text}, like},
	{"uniqueString", 1, many, []kinds{text | inFull}, uniqueString},
	{"guid", 1, many, []kinds{text | inFull}, guid},
	{"getRoleAssignmentName", 1, 1, []kinds{object | inFull}, roleAssignmentName},

	// Strings, arrays and objects alike
	{"concat", 1, many, []kinds{scalar | array}, concat},
	{"length", 1, 1, []kinds{text | array | object}, length},
	{"empty", 1, 1, []kinds{null | text | array | object}, empty},
	{"contains", 2, 2, []kinds{text | array | object, known}, contains},
	{"indexOf", 2, 2, []kinds{text | array, known}, indexOf},
	{"lastIndexOf", 2, 2, []kinds{text | array, known}, lastIndexOf},
	{"first", 1, 1, []kinds{text | array}, first},
	{"last", 1, 1, []kinds{text | array}, last},
	{"take", 2, 2, []kinds{text | array, integer}, take},
	{"skip", 2, 2, []kinds{text | array, integer}, skip},

	// Arrays and objects
	{"createArray", 0, many, []kinds{anything}, createArray},
	{"createObject", 0, many, []kinds{anything}, createObject},
	{"tryGet", 2, many, []kinds{known}, tryGet},
	{"indexFromEnd", 2, 2, []kinds{array, integer}, indexFromEnd},
	{"tryIndexFromEnd", 2, many, []kinds{known}, tryIndexFromEnd},
	{"flatten", 1, 1, []kinds{array}, flatten},
	{"distinct", 1, 1, []kinds{array | inFull}, distinct},
	{"union", 2, many, []kinds{array | object}, union},
	{"intersection", 2, many, []kinds{array | object | inFull}, intersection},
	{"shallowMerge", 1, 1, []kinds{array}, shallowMerge},
	{"items", 1, 1, []kinds{object}, items},
	{"objectKeys", 1, 1, []kinds{object}, objectKeys},

	// Lambdas
	{"map", 2, 2, []kinds{array, lambda}, mapItems},
	{"filter", 2, 2, []kinds{array, lambda}, filter},
	{"reduce", 3, 3, []kinds{array, anything, lambda}, reduce},
	{"sort", 2, 2, []kinds{array, lambda}, sortItems},
	{"toObject", 2, 3, []kinds{array, lambda}, toObject},
	{"groupBy", 2, 2, []kinds{array, lambda}, groupBy},
	{"mapValues", 2, 2, []kinds{object, lambda}, mapValues},

	// Addresses
	{"uri", 2, 2, []kinds{text}, resolveURI},
	{"uriComponent", 1, 1, []kinds{text}, uriComponent},
	{"uriComponentToString", 1, 1, []kinds{text}, uriComponentToString},
	{"parseUri", 1, 1, []kinds{text}, parseURI},
	{"buildUri", 1, 1, []kinds{object | inFull}, buildURI},
	{"parseCidr", 1, 1, []kinds{text}, parseCIDR},
	{"cidrSubnet", 3, 3, []kinds{text, integer}, cidrSubnet},
	{"cidrHost", 2, 2, []kinds{text, integer}, cidrHost},
	{"tenantResourceId", 2, many, []kinds{text}, tenantResourceID},
	{"extensionResourceId", 3, many, []kinds{text}, extensionResourceID},

	// Dates
	{"dateTimeAdd", 2, 3, []kinds{text}, dateTimeAdd},
	{"dateTimeToEpoch", 1, 1, []kinds{text}, dateTimeToEpoch},
	{"dateTimeFromEpoch", 1, 1, []kinds{number | text}, dateTimeFromEpoch},
}
