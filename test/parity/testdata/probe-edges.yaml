# CEL expressions evaluated on a default, and watches and webhooks across changes.
- name: probe-expressions
  steps:
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.l.sort() == [1,2,3]"}], default: &value {l: [3, 1, 2], s: abc, t: "2020-01-01T00:00:00Z", day: "2019-01-01", d: 36h, b: YWJj, f: 2, m: {a: x}}, properties: &fields {l: {type: array, maxItems: 5, items: {type: integer}}, s: {type: string, maxLength: 9}, t: {type: string, format: date-time}, day: {type: string, format: date}, d: {type: string, format: duration}, b: {type: string, format: byte, maxLength: 9}, f: {type: number}, m: {type: object, maxProperties: 3, additionalProperties: {type: string, maxLength: 3}}, o: {type: object, properties: {x: {type: integer}}}}}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.l.reverse()[0] == 2 && self.l.distinct().size() == 3 && self.l.slice(0,1) == [3]"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "[[1],[2]].flatten() == [1,2] && lists.range(3) == [0,1,2]"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.l.sortBy(x, -x)[0] == 3"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.l.first().value() == 3 && self.l.last().hasValue()"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "[optional.of(1), optional.none()].unwrapOpt() == [1]"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "math.greatest(1,2) == 2"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "cel.bind(x, 1, x == 1)"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "base64.encode(b'a') == 'YQ=='"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.s.reverse() == 'cba'"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "strings.quote(self.s) == '\"abc\"'"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "'%d %s %x %b %e %o'.format([1, [1,'a'.size()], 255, 5, 1.5, 8]) == ''"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.s.substring(5) == ''"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.s.charAt(-1) == ''"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.s.split('', 2).join('-') == 'a-bc'"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.s.find('(') == ''"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.s.matches(self.s + '(')"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.t.getHours('Europe/Paris') == 1 && self.t.getDayOfWeek() == 3"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.t.getHours('Nowhere') == 1"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.t - timestamp('2019-12-31T00:00:00Z') == duration('24h')"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.d == duration('36h') && self.d.getMinutes() == 2160"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "string(self.d) == '129600s' && string(self.t) == '2020-01-01T00:00:00Z' && int(self.t) > 0"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.day < self.t"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.b == b'abc' && size(self.b) == 3 && string(self.b) == 'abc'"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.f == 2 && self.f > 1 && 1u < 2"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.f + 1 > 0"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "int(self.f) / 0 == 1"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "9223372036854775807 + self.l[0] > 0"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "uint(-self.l[0]) > 0u"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "double('x') > 0.0"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "bool('true') && int('12') == 12 && type(self.l) == list && type(self.m) == map && type(self) != string"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "[1, 'a'].size() == 2"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "{'a': 1, 'b': 'x'}.size() == 2"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "dyn(self.l)[0] == 3.0"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.m == {'a': 'x'} && 'a' in self.m && !has(self.m.b) && self.m[?'b'].orValue('d') == 'd'"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.m['b'] == ''"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.m.transformMapEntry(k, v, {v: k}) == {'x': 'a'}"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.l.transformList(i, v, i > 0, v * 2) == [2,4] && self.l.existsOne(i, v, v == 1)"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.l.map(x, x > 1, x) == [3,2] && self.l.indexOf(9) == -1 && self.l.sum() == 6"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.l.filter(x, false).min() == 0"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "quantity('1.5Gi').add(1).sub(quantity('1')).asApproximateFloat() > 1.0 && sign(quantity('-1')) == -1"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "quantity('1').sign() == 1"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "quantity('100m').asInteger() == 0"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "url('https://a:1/x y?q=1&q=2').getQuery()['q'][1] == '2' && url('/p').getHost() == ''"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "ip('::ffff:1.2.3.4').family() == 4"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "cidr('10.0.0.1/8').masked() == cidr('10.0.0.0/8') && ip.isCanonical('::1') && string(ip('::1')) == '::1'"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "semver('v1.2', true).minor() == 2 && !isSemver('1.2') && semver('1.0.0-a').isLessThan(semver('1.0.0'))"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "format.named('dns1123Label').value().validate('A').value().size() == 1 && !format.named('x').hasValue()"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "format.uuid().validate('x').hasValue() && !format.dns1035LabelPrefix().validate('a-').hasValue()"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "jsonpatch.escapeKey('a/b') == 'a~1b'"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "authorizer.path('/x').check('get').allowed()"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.s > 'a' ? true : 'no'"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.?o.?x.optFlatMap(v, optional.of(v)).or(optional.of(1)).value() == 1"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.o == null"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.o.x == 1 || true"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "optional.ofNonZeroValue('').hasValue() == false && {?'a': optional.none()}.size() == 0"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "sets.contains(self.l, [1.0])"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.s.lowerAscii().upperAscii().trim().replace('B', '', 1).lastIndexOf('C', 1) == 1"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "timestamp('x') > self.t"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "duration('1d') > self.d"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.s.size() == 3 // a comment"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "r'\\d'.size() == 2 && '''a'''.size() == 1 && '\\u00e9'.size() == 1 && 0x10 == 16"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "self.`s` == 'abc'"}], default: *value, properties: *fields}}}}}]}}
    only: []
  - post: $CRDS?dryRun=All
    body: {metadata: {name: widgets.$GROUP}, spec: {group: $GROUP, scope: Cluster, names: {plural: widgets, kind: Widget}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "google.protobuf.Duration{seconds: 1} == duration('1s')"}], default: *value, properties: *fields}}}}}]}}
    only: []
- name: probe-watch-conversion-fails
  steps:
  - webhook: {name: c}
  - crd: {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: $HOOK/c, caBundle: $CA}}}, versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}, {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}
  - get: $W
    after: 3
    save: {RV: metadata.resourceVersion}
    only: []
  - webhook: {name: c, mutate: {metadata: {labels: {converted: x}}, odd: 1}}
  - create: {}
    only: []
  - get: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    save: {O: .}
  - put: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    from: O
  - get: $W/w
  - create: {metadata: {name: x}}
    only: []
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/x?fieldManager=m
    type: apply
    body: {apiVersion: $GROUP/v2, kind: Widget, metadata: {name: x}, spec: {a: 1}}
- name: probe-watch-ahead
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - get: $W
    after: 1
    only: []
  - watch: $W?watch=1&resourceVersion=999999999
  - watch: $W?watch=false
  - watch: $W?watch=1&fieldSelector=spec.a%3Db
  - watch: /apis/$GROUP/v1/watch/namespaces/$NS/widgets/w?fieldSelector=metadata.name%3Dx
  - post: /apis/$GROUP/v1/watch/namespaces/$NS/widgets?timeoutSeconds=1
    body: {}
- name: probe-watch-recreated
  steps:
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - create: {}
    after: 6
    save: {RV: metadata.resourceVersion}
    only: []
  - delete: $CRDS/widgets.$GROUP
    only: []
  - get: $CRDS/widgets.$GROUP
    after: 4
  - crd: {schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
  - get: $W
    after: 3
  - watch: $W?watch=1&resourceVersion=$RV
    events: 1
    ignore: [events.*.object.message]
  - get: $W?resourceVersion=$RV&resourceVersionMatch=Exact
- name: probe-watch-collector
  steps:
  - get: $CORE/configmaps
    save: {RV: metadata.resourceVersion}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: o}}
    save: {U: metadata.uid}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: d, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: o, uid: $U, blockOwnerDeletion: true}]}}
    only: []
  - delete: $CORE/configmaps/o?propagationPolicy=Foreground
    after: 2
    only: []
  - get: $CORE/configmaps/o
    after: 3
  - post: $CORE/configmaps
    body: {metadata: {name: o}}
    save: {U: metadata.uid}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: d, ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: o, uid: $U}]}}
    only: []
  - delete: $CORE/configmaps/o?propagationPolicy=Orphan
    after: 2
    only: []
  - get: $CORE/configmaps/o
    after: 3
  - watch: $CORE/configmaps?watch=1&resourceVersion=$RV
    events: 10
- name: probe-watch-namespace
  steps:
  - get: /api/v1/namespaces?fieldSelector=metadata.name%3D$NS-a
    save: {RV: metadata.resourceVersion}
    only: []
  - post: /api/v1/namespaces
    body: {metadata: {name: $NS-a}}
    only: []
  - get: /api/v1/namespaces/$NS-a/serviceaccounts/default
    after: 2
  - delete: /api/v1/namespaces/$NS-a/serviceaccounts/default
  - get: /api/v1/namespaces/$NS-a/serviceaccounts/default
    after: 2
  - delete: /api/v1/namespaces/$NS-a
    only: []
  - get: /api/v1/namespaces/$NS-a
    after: 12
  - watch: /api/v1/namespaces?watch=1&resourceVersion=$RV&fieldSelector=metadata.name%3D$NS-a
    events: 4
  # The finalizer, which no controller knows, keeps the second deletion from racing with the first.
  - post: /api/v1/namespaces
    body: {metadata: {name: $NS-b}, spec: {finalizers: [example.com/f]}}
    only: []
  - delete: /api/v1/namespaces/$NS-b
    only: []
  - delete: /api/v1/namespaces/$NS-b
    only: [kind, status.phase]
  - delete: /api/v1/namespaces?labelSelector=none
- name: probe-owners-of-workloads
  steps:
  - post: /apis/apps/v1/namespaces/$NS/deployments
    body: {metadata: {name: d}, spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}]}}}}
    save: {U: metadata.uid}
    only: []
  - post: $CORE/pods
    body: {metadata: {name: p, ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: d, uid: $U, controller: true, blockOwnerDeletion: true}]}, spec: {nodeName: none, containers: [{name: c, image: i}]}}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: old, ownerReferences: [{apiVersion: apps/v1beta1, kind: Deployment, name: d, uid: $U}]}}
    only: []
  - delete: /apis/apps/v1/namespaces/$NS/deployments/d?propagationPolicy=Foreground
    after: 2
    only: [metadata]
  - get: $CORE/pods/p
    after: 3
    only: [metadata]
  - get: /apis/apps/v1/namespaces/$NS/deployments/d
    only: [metadata]
  - delete: $CORE/pods/p?gracePeriodSeconds=0
    only: []
  - get: /apis/apps/v1/namespaces/$NS/deployments/d
    after: 3
  - get: $CORE/configmaps/old
- name: probe-policy-parameters
  steps:
  - post: $CORE/configmaps
    body: {metadata: {name: one, labels: {p: x}}, data: {max: "1"}}
    only: []
  - post: $CORE/configmaps
    body: {metadata: {name: two, labels: {p: x}}, data: {max: "2"}}
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies
    body: {metadata: {name: $NS}, spec: {paramKind: {apiVersion: v1, kind: ConfigMap}, matchConditions: [{name: c, expression: "params == null || has(params.data)"}], matchConstraints: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}, resourceRules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [secrets]}]}, validations: [{expression: "params != null && size(object.metadata.name) <= int(params.data.max)"}]}}
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings
    body: {metadata: {name: $NS}, spec: {policyName: $NS, validationActions: [Warn], paramRef: {selector: {matchLabels: {p: x}}, parameterNotFoundAction: Deny}}}
    only: []
  - post: $CORE/secrets?dryRun=All
    after: 6
    body: {metadata: {name: abc}}
  - patch: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicybindings/$NS
    body: {spec: {paramRef: null, validationActions: [Deny]}}
    only: []
  - post: $CORE/secrets?dryRun=All
    after: 4
    body: {metadata: {name: a}}
  - delete: /apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies/$NS
    only: []
  - post: $CORE/secrets?dryRun=All
    after: 4
    body: {metadata: {name: a}}
- name: probe-hook-then-rules
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, required: [a], properties: {a: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}, e: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}, o: {type: object, maxProperties: 1, properties: {x: {type: string}}}}}}}}
  - webhook: {name: m, patch: [{op: add, path: /spec/a, value: one}]}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE, UPDATE], apiGroups: [$GROUP], apiVersions: ["*"], resources: [widgets]}]
    only: []
  - create: {spec: {}}
    after: 3
  - webhook: {name: m, patch: [{op: add, path: /spec/a, value: two}]}
  - patch: $W/w
    body: {}
  - webhook: {name: m, patch: [{op: add, path: /spec/o, value: {x: a, z: b}}]}
  - patch: $W/w
    body: {}
  - webhook: {name: m, patch: [{op: add, path: /spec/e, value: {apiVersion: v1, kind: K, metadata: {odd: 1, name: a}}}, {op: add, path: /stray, value: 1}]}
  - patch: $W/w?dryRun=All
    body: {}
  - patch: $W/w
    body: {}
  - patch: $W/w
    body: {}
  - webhook: {name: m, patch: [{op: add, path: /spec/e, value: {apiVersion: v1, kind: K, metadata: {labels: 1}}}]}
  - patch: $W/w
    body: {}
  - webhook: {name: m, patch: [{op: add, path: /metadata/ownerReferences, value: [{apiVersion: v1, kind: K, name: a, uid: u}, {apiVersion: v1, kind: K, name: a, uid: u}]}, {op: add, path: /metadata/labels, value: {}}]}
  - patch: $W/w?dryRun=All
    body: {}
- name: probe-hook-without-conversion
  steps:
  - crd: {spec: {versions: [{name: v1, served: true, storage: false, schema: {openAPIV3Schema: {type: object, properties: {a: {type: string}, d: {type: string, default: one}}}}}, {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, properties: {b: {type: string}}}}}]}}
  - webhook: {name: m, patch: [{op: add, path: /a, value: x}]}
  - webhook: {name: v}
  - post: /apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: m.example.com
        clientConfig: {url: $HOOK/m, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: [CREATE], apiGroups: [$GROUP], apiVersions: [v1], resources: [widgets]}]
    only: []
  - post: /apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations
    body:
      metadata: {name: $NS}
      webhooks:
      - name: v.example.com
        clientConfig: {url: $HOOK/v, caBundle: $CA}
        sideEffects: None
        admissionReviewVersions: [v1]
        namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: $NS}}
        rules: [{operations: ["*"], apiGroups: [$GROUP], apiVersions: [v1], resources: [widgets]}]
    only: []
  - create: {apiVersion: $GROUP/v2, b: z}
    post: /apis/$GROUP/v2/namespaces/$NS/widgets
    after: 3
  - patch: /apis/$GROUP/v2/namespaces/$NS/widgets/w
    body: {b: q}
  - get: $W/w
  - calls: v
    only: [calls.*.request.object, calls.*.request.oldObject]
