package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"strconv"
	"strings"
)

// A source holds the declarations of some packages, by names such as core.v1.Pod.
type source struct {
	types     map[string]*declaration
	constants map[string]string   // the values of string constants
	values    map[string][]string // the constants of each type
}

type declaration struct {
	spec    *ast.TypeSpec
	markers markers
	pkg     string
	imports map[string]string // the table's name for each package that the file imports
}

// packageName shortens a path to its group and version, or else to its last element.
func packageName(importPath string) string {
	dir, last := path.Split(filepath.ToSlash(importPath))
	if last == "v1" || last == "v2" || strings.HasPrefix(last, "v1alpha") {
		return path.Base(dir) + "." + last
	}
	return last
}

func (s *source) read(dir string) error {
	names, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return err
	}
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") || strings.Contains(filepath.Base(name), "generated") {
			continue
		}
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, name, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		s.readFile(packageName(dir), file)
	}
	return nil
}

func (s *source) readFile(pkg string, file *ast.File) {
	imports := map[string]string{}
	for _, spec := range file.Imports {
		importPath := strings.Trim(spec.Path.Value, `"`)
		local := path.Base(importPath)
		if spec.Name != nil {
			local = spec.Name.Name
		}
		imports[local] = packageName(importPath)
	}
	for _, decl := range file.Decls {
		decl, ok := decl.(*ast.GenDecl)
		if !ok {
			continue
		}
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				s.types[pkg+"."+spec.Name.Name] = &declaration{spec, readMarkers(decl.Doc), pkg, imports}
			case *ast.ValueSpec:
				s.readConstant(pkg, imports, spec)
			}
		}
	}
}

func (s *source) readConstant(pkg string, imports map[string]string, spec *ast.ValueSpec) {
	if len(spec.Values) != 1 {
		return
	}
	expr, typ := spec.Values[0], spec.Type
	if call, ok := expr.(*ast.CallExpr); ok && len(call.Args) == 1 {
		expr, typ = call.Args[0], call.Fun
	}
	var value string
	var known bool
	switch expr := expr.(type) {
	case *ast.BasicLit:
		value, _ = strconv.Unquote(expr.Value) // the parser has checked it
		known = expr.Kind == token.STRING
	case *ast.SelectorExpr:
		value, known = s.constants[imports[embeddedName(expr.X)]+"."+expr.Sel.Name]
	}
	if !known {
		return
	}
	s.constants[pkg+"."+spec.Names[0].Name] = value
	if typ, ok := typ.(*ast.Ident); ok {
		s.values[pkg+"."+typ.Name] = append(s.values[pkg+"."+typ.Name], value)
	}
}

// markers are the lines such as +listType=map of a comment.
type markers map[string][]string

func readMarkers(doc *ast.CommentGroup) markers {
	m := markers{}
	for line := range strings.Lines(doc.Text()) {
		if marker, ok := strings.CutPrefix(strings.TrimSpace(line), "+"); ok {
			key, value, _ := strings.Cut(marker, "=")
			m[key] = append(m[key], value)
		}
	}
	return m
}

func (m markers) has(key string) bool   { return m[key] != nil }
func (m markers) get(key string) string { return strings.Join(m[key], ",") }

func embeddedName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.SelectorExpr:
		return expr.Sel.Name
	case *ast.Ident:
		return expr.Name
	}
	return ""
}
