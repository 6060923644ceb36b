a rule applies to each item and each value:
  schema: {type: array, maxItems: 4, items: {type: object, maxProperties: 4, additionalProperties: {type: integer, x-kubernetes-validations: [{rule: self > 0}]}}}
  writes:
  - {value: [{a: 1}, {a: null}]}
  - {value: [{a: 1}, {b: 0}], errors: ['v[1][b]: Invalid value: "integer": failed rule: self > 0']}

names are escaped, and a null field is absent:
  schema:
    type: object
    properties: {max-age: {type: integer}, namespace: {type: integer}, a__b: {type: integer}, gone: {type: integer, nullable: true}}
    x-kubernetes-validations:
    - rule: self.max__dash__age + self.namespace + self.__namespace__ + self.a__underscores__b == 8 && !has(self.gone)
  writes:
  - {value: {max-age: 1, namespace: 2, a__b: 3, gone: null}}
  - {value: {}, errors: ['v: Invalid value: "object": no such key: max__dash__age']}

formats have their own types:
  schema:
    type: object
    properties:
      b: {type: string, format: byte, maxLength: 9}
      d: {type: string, format: duration}
      day: {type: string, format: date}
      at: {type: string, format: date-time}
      f: {type: number}
      port: {x-kubernetes-int-or-string: true}
    x-kubernetes-validations:
    - rule: self.b == b'hi' && self.day + self.d == self.at && self.f / 2.0 == 1.5 && self.port > 1
  writes:
  - {value: {b: aGk=, d: 1d, day: "2024-01-01", at: "2024-01-02T02:00:00+02:00", f: 3, port: 2}}
  - {value: {b: aGk=, d: 1d, day: "2024-01-01", at: "2024-01-02T00:00:00Z", f: 3, port: web}, errors: ["v: Invalid value: \"object\": 'no such overload'"]}

a set ignores order, and adding to it merges:
  schema:
    type: array
    maxItems: 4
    x-kubernetes-list-type: set
    items: {type: integer}
    x-kubernetes-validations: [{rule: "self == [1, 2] && size(self + [2, 3]) == 3"}]
  writes:
  - {value: [2, 1]}
  - {value: [2, 3], errors: [v]}

items of a map list are paired by key:
  schema:
    type: array
    maxItems: 4
    x-kubernetes-list-type: map
    x-kubernetes-list-map-keys: [k]
    items: {type: object, properties: {k: {type: string}, count: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}}}
  writes:
  - {value: [{k: a, count: 0}]}
  - {value: [{k: c, count: 0}, {k: b, count: 1}, {k: a, count: 1}], old: [{k: a, count: 2}, {k: b, count: 1}], errors: ["v[2].count"]}

optionalOldSelf runs on creation:
  schema: {type: integer, x-kubernetes-validations: [{rule: self <= oldSelf.orValue(0) + 1, optionalOldSelf: true}]}
  writes:
  - {value: 2, errors: [v]}
  - {value: 2, old: 1}

an unchanged value only warns:
  schema: {type: array, maxItems: 4, items: {type: integer, x-kubernetes-validations: [{rule: 6 / self > 1}]}}
  writes:
  - {value: [9, 1], old: [9, 1], warnings: ["v[0]"]}
  - {value: [9, 2], old: [9, 1], errors: ["v[0]"]}
  - {value: [0], old: [0], errors: ['v[0]: Invalid value: "integer": division by zero']}

messages, reasons and paths:
  schema:
    type: object
    properties: {count: {type: integer}}
    x-kubernetes-validations:
    - {rule: self.count == 1, messageExpression: "'%d is no one'.format([self.count])", message: fell back, reason: FieldValueForbidden, fieldPath: .count}
    - {rule: self.count != 3, messageExpression: "' '", message: fell back, reason: FieldValueRequired}
  writes:
  - {value: {count: 3}, errors: ["v.count: Forbidden: 3 is no one", "v: Required value: fell back"]}

the libraries:
  schema:
    type: integer
    x-kubernetes-validations:
    - rule: "[1, 2].isSorted() && [1, 2].sum() == 3 && [2, 1].min() == 1 && [1, 2].max() == 2 && [1, 1].lastIndexOf(1) == 1"
    - rule: "'a12'.find('[0-9]+') == '12' && 'a12'.findAll('[0-9]', 1) == ['1']"
    - rule: "url('https://a:1/b?c=d').getPort() == '1' && url('/b?c=d').getQuery() == {'c': ['d']} && !isURL('b')"
    - rule: quantity('1Ki').add(1).sub(quantity('25')).asInteger() == 1000 && quantity('1m').isLessThan(quantity('1')) && !isQuantity('1e99999')
    - rule: cidr('10.0.0.1/8').containsIP('10.1.1.1') && cidr('10.0.0.0/8').containsCIDR('10.1.0.0/16') && ip('::1').isLoopback() && !isIP('::ffff:1.1.1.1')
    - rule: format.dns1123Label().validate('A').hasValue() && !format.named('date').value().validate('2024-02-29').hasValue()
    - rule: semver('v01.2', true).compareTo(semver('1.2.0')) == 0 && !isSemver('1.2')
  writes: [{value: 1}]

new expressions lack the newest libraries:
  schema: {type: integer, x-kubernetes-validations: [{rule: "[2, self].sort() == [1, 2]"}]}
  refused: ["properties[v].rules[0].rule: Invalid value"]

stored expressions have them:
  schema: {type: integer, x-kubernetes-validations: [{rule: "[2, self].sort() == [1, 2]"}]}
  stored: true
  writes: [{value: 1}, {value: 3, errors: [v]}]

malformed rules are not compiled:
  schema: {type: integer, x-kubernetes-validations: [{rule: " "}, {rule: nonsense, reason: Other, fieldPath: .a}]}
  refused: ["properties[v].rules[0].rule: Required", "properties[v].rules[1].reason: Unsupported", "properties[v].rules[1].fieldPath: Invalid"]

items of other lists have no old value:
  schema: {type: array, maxItems: 4, items: {type: integer, x-kubernetes-validations: [{rule: self == oldSelf}]}}
  refused: ['properties[v].items.rules[0].rule: Invalid value: "self == oldSelf": oldSelf cannot be used']

a default must pass:
  schema: {type: integer, default: 0, x-kubernetes-validations: [{rule: self > 0}]}
  refused: ["properties[v].default: Invalid value"]

the largest list that fits:
  schema: {type: array, maxItems: 1428571, items: {type: integer}, x-kubernetes-validations: [{rule: "self.all(p, p > 0 && p < 65536)"}]}

one item more:
  schema: {type: array, maxItems: 1428572, items: {type: integer}, x-kubernetes-validations: [{rule: "self.all(p, p > 0 && p < 65536)"}]}
  refused: ["properties[v].rules[0].rule: Forbidden: estimated rule cost exceeds budget by factor of 1.000001x"]
