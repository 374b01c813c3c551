package contract_test

import (
	"reflect"
	"testing"

	"terraform-provider-inferred/internal/contract"
)

func TestEqualReadingsAgreeInEveryField(t *testing.T) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[contract.Reading]()) {
		if field.Anonymous {
			continue
		}
		var changed contract.Reading
		value := reflect.ValueOf(&changed).Elem().FieldByIndex(field.Index)
		for _, other := range []reflect.Value{reflect.ValueOf(true), reflect.ValueOf("x"), reflect.ValueOf([]string{"x"})} {
			if other.CanConvert(field.Type) {
				value.Set(other.Convert(field.Type))
			}
		}
		if changed.Equal(contract.Reading{}) {
			t.Errorf("Equal overlooks %s", field.Name)
		}
	}
}
