package protobuf

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/runnel-sql/runnel/internal/suggest"
	"github.com/runnel-sql/runnel/option"
	"github.com/runnel-sql/runnel/types"
)

func loadMessage(options option.Values) (protoreflect.MessageDescriptor, error) {
	files, err := loadFiles(schemaFile.Get(options))
	if err != nil {
		return nil, schemaFile.Errorf("%v", err)
	}
	return findMessage(files, className.Get(options))
}

func loadFiles(path string) (files []protoreflect.FileDescriptor, _ error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if strings.HasSuffix(path, ".proto") {
		return compileSource(&protocompile.SourceResolver{ImportPaths: []string{filepath.Dir(path), "."}}, filepath.Base(path))
	}
	var set descriptorpb.FileDescriptorSet
	if err := proto.Unmarshal(content, &set); err != nil {
		return nil, fmt.Errorf("%s is neither named *.proto nor a descriptor set", path)
	}
	registry, err := protodesc.NewFiles(&set)
	if err != nil {
		return nil, err
	}
	registry.RangeFiles(func(file protoreflect.FileDescriptor) bool { files = append(files, file); return true })
	return files, nil
}

// compileSource returns a file, and then those that it imports.
func compileSource(resolver protocompile.Resolver, name string) ([]protoreflect.FileDescriptor, error) {
	compiler := protocompile.Compiler{Resolver: protocompile.WithStandardImports(resolver)}
	compiled, err := compiler.Compile(context.Background(), name)
	if err != nil {
		return nil, err
	}
	files := []protoreflect.FileDescriptor{compiled[0]}
	for i := range compiled[0].Imports().Len() {
		files = append(files, compiled[0].Imports().Get(i).FileDescriptor)
	}
	return files, nil
}

func findMessage(files []protoreflect.FileDescriptor, name string) (protoreflect.MessageDescriptor, error) {
	var all []protoreflect.MessageDescriptor
	var collect func(messages protoreflect.MessageDescriptors)
	collect = func(messages protoreflect.MessageDescriptors) {
		for i := range messages.Len() {
			all = append(all, messages.Get(i))
			collect(messages.Get(i).Messages())
		}
	}
	for _, file := range files {
		collect(file.Messages())
	}
	dotted := strings.ReplaceAll(name, "$", ".")
	var names []string
	for _, outerClasses := range []int{0, 1} {
		for _, message := range all {
			if string(message.FullName()) == dotted || isJavaName(message, dotted, outerClasses) {
				return message, nil
			}
			names = append(names, string(message.FullName()))
		}
	}
	return nil, className.Errorf("the schema has no message %s%s", name, suggest.Hint(dotted, names))
}

func isJavaName(message protoreflect.MessageDescriptor, name string, outerClasses int) bool {
	file := message.ParentFile()
	pkg := protodesc.ToFileDescriptorProto(file).GetOptions().GetJavaPackage()
	if pkg == "" {
		pkg = string(file.Package())
	}
	rest, inPackage := strings.CutPrefix(name, pkg+".")
	parts := strings.SplitN(rest, ".", outerClasses+1)
	return (inPackage || pkg == "") && len(parts) > outerClasses &&
		parts[outerClasses] == strings.TrimPrefix(string(message.FullName()), string(file.Package())+".")
}

// columnsOf gives each field a type that holds all its values. within lists the enclosing messages.
func columnsOf(message protoreflect.MessageDescriptor, within []protoreflect.FullName) ([]types.Field, error) {
	if slices.Contains(within, message.FullName()) {
		return nil, fmt.Errorf("the message %s contains itself, so the table must list its columns", message.FullName())
	}
	var columns []types.Field
	for i := range message.Fields().Len() {
		field := message.Fields().Get(i)
		t, err := typeOf(field, append(within, message.FullName()))
		if err != nil {
			return nil, err
		}
		switch {
		case field.IsMap():
			t = types.MapOf(t.Fields[0].Type, t.Fields[1].Type)
		case field.IsList():
			t = types.ArrayOf(t)
		}
		columns = append(columns, types.Field{Name: string(field.Name()), Type: t})
	}
	return columns, nil
}

func typeOf(field protoreflect.FieldDescriptor, within []protoreflect.FullName) (types.Type, error) {
	switch field.Kind() {
	case protoreflect.BoolKind:
		return types.Of(types.Boolean), nil
	case protoreflect.Int32Kind, protoreflect.Sint32Kind, protoreflect.Sfixed32Kind:
		return types.Of(types.Int), nil
	case protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		return types.DecimalOf(20, 0), nil
	case protoreflect.FloatKind:
		return types.Of(types.Float), nil
	case protoreflect.DoubleKind:
		return types.Of(types.Double), nil
	case protoreflect.StringKind, protoreflect.EnumKind:
		return types.Of(types.Varchar), nil
	case protoreflect.BytesKind:
		return types.Of(types.Varbinary), nil
	case protoreflect.MessageKind, protoreflect.GroupKind:
		fields, err := columnsOf(field.Message(), within)
		return types.RowOf(fields...), err
	default:
		return types.Of(types.BigInt), nil
	}
}
