package ast

// Inspect calls visit for n and, while visit returns true, for everything below it, in source order.
func Inspect(n Node, visit func(Node) bool) {
	var walk func(Node)
	walk = func(n Node) {
		if visit(n) {
			Children(n, walk)
		}
	}
	walk(n)
}

// Children calls visit for each direct child of a node, in source order.
func Children(node Node, visit func(Node)) {
	switch n := node.(type) {
	case *Ident, *Int, *Bool, *Null, *Bad, *TypeName:
	case *Decorator:
		visit(n.X)
	case *String:
		for _, hole := range n.Holes {
			visit(hole.X)
		}
	case *Array:
		each(n.Items, visit)
	case *Object:
		each(n.Members, visit)
	case *Property:
		visit(n.Key)
		visit(n.Value)
	case *Spread:
		visit(n.X)
	case *For:
		visit(n.Item)
		optional(n.Index, visit)
		visit(n.Source)
		visit(n.Body)
	case *If:
		each(n.Arms, visit)
	case *Arm:
		optional(n.Cond, visit)
		optional(n.Path, visit)
		visit(n.Body)
	case *Paren:
		visit(n.X)
	case *Unary:
		visit(n.X)
	case *Binary:
		visit(n.X)
		visit(n.Y)
	case *Ternary:
		visit(n.Cond)
		visit(n.Then)
		visit(n.Else)
	case *NonNull:
		visit(n.X)
	case *Select:
		visit(n.X)
		visit(n.Name)
	case *Index:
		visit(n.X)
		visit(n.Key)
	case *Nested:
		visit(n.X)
		visit(n.Name)
	case *Call:
		optional(n.Receiver, visit)
		visit(n.Name)
		each(n.Args, visit)
	case *Lambda:
		each(n.Params, visit)
		visit(n.Body)
	case *ImportItem:
		visit(n.Name)
		optional(n.Alias, visit)
	case *FuncParam:
		visit(n.Name)
		visit(n.Type)
	case *Field:
		each(n.Decorators, visit)
		optional(n.Key, visit)
		visit(n.Type)
	case Decl:
		each(n.Decorations(), visit)
		declChildren(n, visit)
	case Type:
		typeChildren(n, visit)
	}
}

func declChildren(decl Decl, visit func(Node)) {
	switch n := decl.(type) {
	case *TargetScope:
		visit(n.Value)
	case *Metadata:
		each([]Node{n.Name, n.Value}, visit)
	case *Param:
		each([]Node{n.Name, n.Type}, visit)
		optional(n.Default, visit)
	case *Var:
		visit(n.Name)
		optional(n.Type, visit)
		visit(n.Value)
	case *TypeDecl:
		each([]Node{n.Name, n.Type}, visit)
	case *Output:
		each([]Node{n.Name, n.Type, n.Value}, visit)
	case *Func:
		visit(n.Name)
		each(n.Params, visit)
		each([]Node{n.Result, n.Body}, visit)
	case *Resource:
		each([]Node{n.Name, n.Type, n.Value}, visit)
	case *Module:
		each([]Node{n.Name, n.Path, n.Value}, visit)
	case *Import:
		each(n.Items, visit)
		optional(n.Wildcard, visit)
		visit(n.Path)
	case *Extension:
		visit(n.Spec)
		optional(n.Config, visit)
		optional(n.Alias, visit)
	case *Assert:
		each([]Node{n.Name, n.Value}, visit)
	case *Test:
		each([]Node{n.Name, n.Path, n.Value}, visit)
	case *Using:
		optional(n.Path, visit)
		optional(n.Config, visit)
	case *Extends:
		visit(n.Path)
	case *Assignment:
		each([]Node{n.Name, n.Value}, visit)
	case *ExtensionConfig:
		each([]Node{n.Alias, n.Config}, visit)
	}
}

func typeChildren(t Type, visit func(Node)) {
	switch n := t.(type) {
	case *LiteralType:
		visit(n.Value)
	case *ResourceType:
		optional(n.Type, visit)
	case *GenericType:
		optional(n.X, visit)
		visit(n.Name)
		each(n.Args, visit)
	case *TypeSelect:
		each([]Node{n.X, n.Name}, visit)
	case *TypeIndex:
		each([]Node{n.X, n.Key}, visit)
	case *TypeValues:
		visit(n.X)
	case *TypeItems:
		visit(n.X)
	case *ArrayType:
		visit(n.Item)
	case *ObjectType:
		each(n.Fields, visit)
	case *TupleType:
		each(n.Items, visit)
	case *UnionType:
		each(n.Members, visit)
	case *NullableType:
		visit(n.X)
	case *NonNullType:
		visit(n.X)
	case *ParenType:
		visit(n.X)
	}
}

func each[N Node](nodes []N, visit func(Node)) {
	for _, n := range nodes {
		visit(n)
	}
}

func optional[N interface {
	comparable
	Node
}](n N, visit func(Node)) {
	var absent N
	if n != absent {
		visit(n)
	}
}
