package store

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"redline/internal/record"
)

var (
	hashType = reflect.TypeFor[record.Hash]()
	keyType  = reflect.TypeFor[record.Key]()
)

// containsReference reports whether a value of valueType can hold a Hash or a Key.
func containsReference(valueType reflect.Type) bool {
	switch valueType.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return containsReference(valueType.Elem())
	case reflect.Map:
		return containsReference(valueType.Key()) || containsReference(valueType.Elem())
	case reflect.Struct:
		for field := range valueType.Fields() {
			if isStoredReference(field) {
				return true
			}
		}
	}
	return valueType == hashType || valueType == keyType
}

func isStoredReference(field reflect.StructField) bool {
	return field.IsExported() && field.Tag.Get("json") != "-" && containsReference(field.Type)
}

// referenceFiller points every Hash field of a record at an image of its own, and every Key field at a
// result of its own. A field that referenceWalker omits therefore loses its target in a prune.
type referenceFiller struct {
	t     *testing.T
	store *Store
	tx    *Tx
	// images and resultKeys hold the targets by the path of their field.
	images     map[string]record.Hash
	resultKeys map[string]record.Key
	// tableNames lists the tables that have been filled.
	tableNames []string
}

func (f *referenceFiller) fillValue(value reflect.Value, path string) {
	switch valueType := value.Type(); {
	case !containsReference(valueType):
	case valueType == hashType:
		f.images[path] = putBackdatedImage(f.t, f.store, path).Hash
		value.SetString(string(f.images[path]))
	case valueType == keyType:
		f.resultKeys[path] = f.tx.AddResult(newFilled[record.Result](f, path))
		value.SetString(string(f.resultKeys[path]))
	case value.Kind() == reflect.Pointer:
		value.Set(reflect.New(valueType.Elem()))
		f.fillValue(value.Elem(), path)
	case value.Kind() == reflect.Slice:
		value.Set(reflect.MakeSlice(valueType, 1, 1))
		f.fillValue(value.Index(0), path)
	case value.Kind() == reflect.Struct:
		for field, fieldValue := range value.Fields() {
			if isStoredReference(field) {
				f.fillValue(fieldValue, path+"."+field.Name)
			}
		}
	default:
		f.t.Errorf("%s has type %v, which fillValue does not support", path, valueType)
	}
}

func newFilled[T any](f *referenceFiller, path string) (value T) {
	f.fillValue(reflect.ValueOf(&value).Elem(), path)
	return value
}

func fillTable[T any](f *referenceFiller, target table[T], key string) {
	f.tableNames = append(f.tableNames, string(target))
	target.put(f.tx, key, newFilled[T](f, string(target)))
}

func fillEveryTable(f *referenceFiller) {
	for _, scope := range record.BaselineScopes {
		fillTable(f, f.tx.Queue(scope).entries, "home")
		fillTable(f, f.tx.Queue(scope).advice, "home")
	}
	fillTable(f, decisions, encodeID(record.DecisionID(1)))
	fillTable(f, decisionSteps, encodeID(record.DecisionID(1)))
	fillTable(f, journal, journalKey)
	fillTable(f, versions, "home")
	fillTable(f, externalBaselines, "home")
	fillTable(f, objections, "home")
	fillTable(f, answers, "key")
	fillTable(f, comparisons, "key")
	run := newFilled[record.Run](f, string(runs))
	f.tx.AddRun(&run, []record.Result{newFilled[record.Result](f, string(results))})
	f.tableNames = append(f.tableNames, string(runs), string(results), string(manifests), string(chunks))
	fillTable(f, runApprovals, encodeID(run.ID)+"home")
}

// listDeclaredTables returns the names of the tables that the package's source declares.
func listDeclaredTables(t *testing.T) (names []string) {
	declaration := regexp.MustCompile(`= table\[.+\]\("(.+)"\)`)
	paths, err := filepath.Glob("*.go")
	requireNoError(t, err)
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		source, err := os.ReadFile(path)
		requireNoError(t, err)
		for _, match := range declaration.FindAllSubmatch(source, -1) {
			names = append(names, string(match[1]))
		}
	}
	return names
}

func TestPruneKeepsTheTargetOfEveryHashAndKeyField(t *testing.T) {
	s := New(t.TempDir())
	filler := &referenceFiller{t: t, store: s, images: map[string]record.Hash{}, resultKeys: map[string]record.Key{}}
	requireNoError(t, s.Update(func(tx *Tx) {
		filler.tx = tx
		fillEveryTable(filler)
	}))
	// These tables hold only numbers, or cache entries that are removed with their image.
	exemptTables := []string{string(formats), string(undoStack), string(redoStack), string(fileCache), string(pixelHashes)}
	declaredTables := listDeclaredTables(t)
	for _, name := range declaredTables {
		if !slices.Contains(filler.tableNames, name) && !slices.Contains(exemptTables, name) {
			t.Errorf("add the table %q to fillEveryTable", name)
		}
	}
	if !slices.Contains(declaredTables, string(versions)) || filler.images["steps.Changes.Before.Image"] == "" {
		t.Fatalf("the test found only the tables %q and the fields %v", declaredTables, filler.images)
	}

	// Prune would first finish the journal entry.
	_, err := Locked{s}.prune(Retention{Runs: 1}, "baselines")
	requireNoError(t, err)
	for path, hash := range filler.images {
		// Only the regions of recent results are read.
		expected := !strings.Contains(path, ".RecentResultKeys.")
		if s.HasImage(hash) != expected {
			t.Errorf("HasImage of %s is %v, expected %v", path, !expected, expected)
		}
	}
	requireNoError(t, s.View(func(tx *Tx) {
		for path, key := range filler.resultKeys {
			if !tx.hasResult(key) {
				t.Errorf("the result in %s was removed", path)
			}
		}
	}))
}
