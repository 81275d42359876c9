package describe

import (
	"strings"
	"sync"
)

// functions has a line for each built-in function: its name, the type of its result, and what it does.
const functions = `
any | any | Returns the value as it is, and stops the compiler from checking its type.
array | array | Wraps a value in an array, unless it is one already.
base64 | string | Encodes a string's UTF-8 bytes as Base64.
base64ToJson | any | Decodes Base64, and reads the result as JSON.
base64ToString | string | Decodes Base64 to a string.
bool | bool | Converts 'true', 'false' or a number to a truth value. Only 0 is false.
buildUri | string | Puts a URI together from its scheme, host, port, path and query.
cidrHost | string | Returns the usable address with this index, from 0, in a network such as '10.0.0.0/24'.
cidrSubnet | string | Cuts a network into subnets with the given prefix length, and returns the one with this index, from 0.
concat | array or string | Joins arrays into one array, or values into one string.
contains | bool | Tells whether an array has an item, a string a part, or an object a key. Only keys ignore letter case.
dataUri | string | Turns a value into a data: URI.
dataUriToString | string | Returns the text that a data: URI holds.
dateTimeAdd | string | Adds an ISO 8601 duration, such as 'P1D' or '-PT2H', to a time.
dateTimeFromEpoch | string | Turns seconds since 1970 into an ISO 8601 time in UTC.
dateTimeToEpoch | int | Turns an ISO 8601 time into seconds since 1970.
deployer | object | Describes the user or service principal that runs the deployment.
deployment | object | Describes the running deployment: its name, its template and, above a resource group, its location.
distinct | array | Returns an array without its repeated items.
empty | bool | Tells whether a string, array or object has nothing in it. It is true for null.
endsWith | bool | Tells whether a string ends with a suffix, in any letter case.
environment | object | Gives the endpoints and DNS suffixes of the Azure cloud that is deployed to.
existingResource | object? | Returns the resource as it is before this write, or null if it does not exist.
exists | bool | Tells whether the resource exists before this write.
extensionResourceId | string | Builds the id of a resource that is attached to another, such as a lock or a role assignment.
externalInput | any | Stands for a value that the deploying tool supplies.
fail | never | Stops the deployment with a message, if it is evaluated.
filter | array | Keeps the items for which a lambda is true. The lambda may take the index too.
first | any | Returns the first item of an array, or the first character of a string.
flatten | array | Joins an array of arrays into one array, one level deep.
format | string | Fills the places {0}, {1} and so on of a pattern with the values.
getRoleAssignmentName | string | Returns the GUID that names a role assignment, from its scope, principal and role.
getSecret | string | Refers to a secret in a key vault, for a secure parameter. Azure reads it when the deployment starts.
groupBy | object | Sorts items into arrays, each under the key that a lambda gives.
guid | string | Hashes the strings to a GUID. The same strings always give the same one.
indexOf | int | Returns where an item or a part first occurs, from 0, or -1. In a string it ignores letter case.
int | int | Converts a string of digits to a number.
intersection | array or object | Returns the items or properties that all arguments have.
items | array | Turns an object into an array of { key, value }, sorted by key.
join | string | Puts items into one string, with a separator between them.
json | any | Reads a string as JSON. It is also the way to write a fraction, as json('0.5').
last | any | Returns the last item of an array, or the last character of a string.
lastIndexOf | int | Returns where an item or a part last occurs, from 0, or -1. In a string it ignores letter case.
length | int | Counts the items of an array, the characters of a string or the properties of an object.
like | bool | Tells whether a string fits a pattern in which * stands for any text.
list | any | Calls an action of a resource during the deployment. What it returns is often secret.
loadDirectoryFileInfo | array | Lists the files of a folder when compiling: the path, name and extension of each.
loadFileAsBase64 | string | Reads a file when compiling, and encodes its bytes as Base64.
loadJsonContent | any | Reads a JSON file when compiling, or the part of it that a JSONPath picks.
loadTextContent | string | Reads a text file when compiling.
loadYamlContent | any | Reads a YAML file when compiling, or the part of it that a JSONPath picks.
managementGroup | scope | Describes the management group that is deployed to. With a name, it is another one, for a scope.
managementGroupResourceId | string | Builds the id of a resource that lies directly in a management group.
map | array | Returns what a lambda makes of each item. The lambda may take the index too.
mapValues | object | Returns an object with the same keys, and what a lambda makes of each value.
max | int | Returns the largest of the numbers.
min | int | Returns the smallest of the numbers.
nameof | string | Returns the name of a symbol or property as it is written. It does not read the value.
newGuid | string | Returns a new GUID in each deployment. It may stand only in a parameter's default.
objectKeys | string[] | Returns the keys of an object.
padLeft | string | Fills a value up to a length from the left, with spaces or the given character.
parseCidr | object | Gives the network address, mask, broadcast address and usable range of a network such as '10.0.0.0/24'.
parseUri | object | Takes a URI apart into its scheme, host, port, path and query.
pickZones | array | Returns availability zones of a region that a resource type supports. It is empty where there are none.
providers | object | Lists a resource provider's types and API versions. It is deprecated: write the version instead.
range | int[] | Returns so many consecutive numbers, from a start.
readCliArg | string | Stands for an argument of the deploying command.
readEnvVar | string | Stands for an environment variable that is read when deploying.
readEnvironmentVariable | string | Reads an environment variable when the parameters file is compiled. Without a default, it must be set.
reduce | any | Folds an array into one value: a lambda gets the value so far and each item in turn.
reference | object | Reads a resource's properties during the deployment, or with 'Full' all of it. A symbol does that with types.
replace | string | Replaces each occurrence of a part in a string.
resourceGroup | scope | Describes the resource group that is deployed to. With arguments, it is another one, for a scope.
resourceId | string | Builds the id of a resource in a resource group, from its type and a name for each level.
roleDefinitions | object | Looks up a role by its name, such as 'Reader', and gives its id.
shallowMerge | object | Merges objects at their top level. A later property replaces an earlier one whole.
skip | array or string | Leaves out the first items or characters.
sort | array | Orders an array by a lambda that tells whether its first argument comes before its second.
split | string[] | Cuts a string at each separator, of which there may be several.
startsWith | bool | Tells whether a string starts with a prefix, in any letter case.
string | string | Converts a value to a string. An array or object becomes JSON.
subscription | scope | Describes the subscription that is deployed to. With an argument, it is another one, for a scope.
subscriptionResourceId | string | Builds the id of a resource that lies directly in a subscription.
substring | string | Returns so many characters from an index, counted from 0, or all the rest. It fails past the end.
take | array or string | Keeps the first items or characters, or all if there are fewer.
tenant | scope | Describes the tenant that is deployed to, and stands for it as a scope.
tenantResourceId | string | Builds the id of a resource that lies directly in the tenant.
toLogicalZone | string | Returns the number under which a subscription knows a physical availability zone.
toLogicalZones | string[] | Returns the numbers under which a subscription knows physical availability zones.
toLower | string | Returns a string in small letters.
toObject | object | Turns an array into an object. One lambda gives each item's key, and another may give its value.
toPhysicalZone | string | Returns the physical availability zone behind a subscription's zone number.
toPhysicalZones | string[] | Returns the physical availability zones behind a subscription's zone numbers.
toUpper | string | Returns a string in capital letters.
trim | string | Removes the white space at both ends of a string.
union | array or object | Joins arrays without repeats, or merges objects at every depth, where a later value wins.
uniqueString | string | Hashes the strings to 13 letters and digits. The same strings always give the same result.
uri | string | Resolves a relative address against a base. What follows the base's last slash is replaced.
uriComponent | string | Percent-encodes a string for use in a URI.
uriComponentToString | string | Decodes a percent-encoded string.
utcNow | string | Returns the time of the deployment in UTC. It may stand only in a parameter's default.
`

const keywords = `
assert | States a condition that a test of this file must meet.
az | The functions that concern Azure: scopes, ids and reads of resources.
else | Starts the arm that is live when no condition before it holds.
existing | Reads a resource that is there already, by its name or id, and writes nothing.
extends | Takes over the values of another parameters file. This file's own replace them.
extension | Brings in resource types other than Azure's.
for | Repeats a value, resource or module for each item of an array.
func | Declares a function.
if | Makes this arm live only when a condition holds.
import | Takes types, variables and functions that another file exports.
metadata | Puts a constant into the template, for tools to read.
module | Deploys another Bicep file, an ARM template or a published module.
output | Returns a value from the deployment.
param | A value that is given to the deployment.
resource | Deploys, reads or updates a resource.
sys | The functions, decorators and types that every file has.
targetScope | Says where this file is deployed. Without it, that is a resource group.
test | Checks the assertions of a file with given parameters, offline.
this | The resource whose body this is, as it is before the write.
type | Gives a type a name.
update | Changes the named properties of a resource that is owned elsewhere, and keeps the others.
using | Names the template that these parameters are for.
var | Gives a value a name.
`

const bodyProperties = `
dependsOn | The resources and modules to wait for, besides those that the body reads.
id | The id of the resource, in place of its name, scope and parent.
identity | The managed identity that the module's deployment runs as.
name | The name under which Azure knows it.
outputs | What the module returns.
params | The values of the module's parameters.
parent | The resource that this one is a child of.
scope | Where it lies, if that is not where this file is deployed.
`

func table(text string) func() map[string]string {
	return sync.OnceValue(func() map[string]string {
		rows := map[string]string{}
		for line := range strings.Lines(text) {
			name, rest, _ := strings.Cut(strings.TrimSpace(line), " | ")
			rows[name] = rest
		}
		return rows
	})
}

var functionTable, keywordTable, bodyTable = table(functions), table(keywords), table(bodyProperties)

func functionWords(name string) (result, text string) {
	if strings.HasPrefix(name, "list") {
		name = "list"
	}
	result, text, _ = strings.Cut(functionTable()[name], " | ")
	return strings.ReplaceAll(result, " or ", " | "), text
}

// Keyword describes a keyword or a built-in namespace. The Doc is empty for any other word.
func Keyword(word string) Doc { return Doc{Text: keywordTable()[word]} }

func bodyProperty(name string) string { return bodyTable()[name] }
