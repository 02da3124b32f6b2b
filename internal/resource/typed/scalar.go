package typed

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	kjson "k8s.io/apimachinery/pkg/util/json"

	"hawser.local/hawser/internal/catalog"
	"hawser.local/hawser/internal/value"
)

// toAPI converts one known scalar from HCL's form to the API's. Its errors
// never quote the value, which may be sensitive.
func toAPI(field *catalog.Field, v any) (any, error) {
	text, _ := v.(string)
	switch field.Encoding {
	case catalog.Integer:
		if _, whole := v.(int64); !whole {
			return nil, errors.New("must be a whole number that fits in 64 bits")
		}
	case catalog.Real:
		if number, ok := v.(json.Number); ok {
			return number.Float64()
		}
	case catalog.Quantity:
		quantity, err := resource.ParseQuantity(text)
		if err != nil {
			return nil, errors.New(`must be a quantity, such as "500m", "2" or "256Mi"`)
		}
		return quantity.String(), nil
	case catalog.IntOrString:
		if number, err := strconv.ParseInt(text, 10, 32); err == nil {
			return number, nil
		}
	case catalog.DecimalText:
		number, err := strconv.ParseInt(text, 10, 64)
		if err != nil {
			return nil, errors.New("must be a whole number")
		}
		return number, nil
	case catalog.OctalText:
		mode, err := strconv.ParseInt(text, 8, 64)
		if err != nil || !strings.HasPrefix(text, "0") || mode > 0o777 {
			return nil, errors.New(`must be a file mode from "0000" to "0777", in quotes and with its leading 0`)
		}
		return mode, nil
	case catalog.PlainBytes:
		return base64.StdEncoding.EncodeToString([]byte(text)), nil
	case catalog.Base64:
		decoded, err := base64.StdEncoding.DecodeString(text)
		if err != nil {
			return nil, errors.New("must be base64, as base64encode and filebase64 give")
		}
		return base64.StdEncoding.EncodeToString(decoded), nil
	case catalog.JSON:
		var decoded any
		if kjson.Unmarshal([]byte(text), &decoded) != nil {
			return nil, errors.New("must be JSON, as jsonencode gives")
		}
		return decoded, nil
	default:
		if field.Is(catalog.DashIsEmpty) && v == "-" {
			return "", nil
		}
	}
	return v, nil
}

// fromAPI converts one scalar from the API's form to HCL's.
func fromAPI(field *catalog.Field, v any) any {
	switch field.Encoding {
	case catalog.Boolean, catalog.Integer:
		return v
	case catalog.Real:
		if number, ok := v.(float64); ok {
			return value.Number(number)
		}
		return v
	case catalog.OctalText:
		return fmt.Sprintf("0%o", v)
	case catalog.PlainBytes:
		plain, _ := base64.StdEncoding.DecodeString(value.Text(v))
		return strings.ToValidUTF8(string(plain), "\uFFFD")
	case catalog.JSON:
		text, _ := json.Marshal(v) //nolint:errchkjson // It was decoded from JSON.
		return string(text)
	default:
		if field.Is(catalog.DashIsEmpty) && v == "" {
			return "-"
		}
		return fmt.Sprint(v)
	}
}

// zeroOf returns what hashicorp/kubernetes shows for a field that the object lacks.
func zeroOf(field *catalog.Field) any {
	switch {
	case field.Shape == catalog.Map:
		return value.Object{}
	case isBare(field):
		return nil
	case field.Shape != catalog.Single || field.Encoding == catalog.Nested:
		return []any{}
	case field.Encoding == catalog.Boolean:
		return false
	case field.Encoding == catalog.Integer || field.Encoding == catalog.Real:
		return int64(0)
	}
	return ""
}
