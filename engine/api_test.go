package engine_test

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// A type from an internal package is usable elsewhere only through an alias here.
func TestEveryTypeOfTheAPICanBeNamed(t *testing.T) {
	const path = "github.com/skillsim/skillsim/engine"
	exportData, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path).Output()
	check(t, err)
	pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", func(string) (io.ReadCloser, error) {
		return os.Open(strings.TrimSpace(string(exportData)))
	}).Import(path)
	check(t, err)

	api := apiWalk{t: t, named: map[types.Type]bool{}, seen: map[types.Type]bool{}}
	var exported []types.Object
	for _, name := range pkg.Scope().Names() {
		if object := pkg.Scope().Lookup(name); object.Exported() {
			exported = append(exported, object)
			if _, isType := object.(*types.TypeName); isType {
				api.named[types.Unalias(object.Type())] = true
			}
		}
	}
	for _, object := range exported {
		api.visit(object.Type())
	}
}

type apiWalk struct {
	t           *testing.T
	named, seen map[types.Type]bool
}

func (w apiWalk) visit(typ types.Type) {
	if typ = types.Unalias(typ); w.seen[typ] {
		return
	}
	w.seen[typ] = true
	switch typ := typ.(type) {
	case *types.Named:
		if pkg := typ.Obj().Pkg(); pkg == nil || !strings.Contains(pkg.Path(), "skillsim") {
			return
		}
		if !w.named[typ] {
			w.t.Errorf("%s is part of the API and has no exported name in the package", typ)
		}
		for method := range typ.Methods() {
			w.visitExported(method)
		}
		w.visit(typ.Underlying())
	case *types.Struct:
		for field := range typ.Fields() {
			w.visitExported(field)
		}
	case *types.Interface:
		for method := range typ.Methods() {
			w.visitExported(method)
		}
	case *types.Signature:
		w.visit(typ.Params())
		w.visit(typ.Results())
	case *types.Tuple:
		for v := range typ.Variables() {
			w.visit(v.Type())
		}
	case interface{ Elem() types.Type }:
		w.visit(typ.Elem())
	}
}

func (w apiWalk) visitExported(object types.Object) {
	if object.Exported() {
		w.visit(object.Type())
	}
}

func TestTheEngineImportsNothingOfTheHarness(t *testing.T) {
	deps, err := exec.Command("go", "list", "-deps", ".").Output()
	check(t, err)
	for _, harness := range []string{"event", "scenario", "player", "fakeprovider", "target", "transcript", "suite", "world"} {
		if strings.Contains(string(deps), "skillsim/internal/"+harness+"\n") {
			t.Errorf("the engine depends on internal/%s", harness)
		}
	}
}
