# The prices, types and libraries of CEL rules.

- name: cel-more-static-costs
  steps:
  - crd: {schema: {"type": "object", "properties": {"spec": {"type": "array", "items": {"type": "object", "properties": {"s": {"type": "string", "maxLength": 50}, "t": {"type": "string", "maxLength": 7}, "n": {"type": "integer"}, "texts": {"type": "array", "items": {"type": "string", "maxLength": 20}, "maxItems": 9}, "ints": {"type": "array", "items": {"type": "integer"}, "maxItems": 13}, "m": {"type": "object", "additionalProperties": {"type": "string", "maxLength": 30}, "maxProperties": 5}, "ios": {"x-kubernetes-int-or-string": true, "maxLength": 40}, "iou": {"x-kubernetes-int-or-string": true}, "b": {"type": "string", "maxLength": 90, "format": "byte"}, "d": {"type": "string", "format": "duration"}, "day": {"type": "string", "format": "date"}, "at": {"type": "string", "format": "date-time"}, "e": {"type": "string", "enum": ["a", "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"]}, "namespace": {"type": "string", "maxLength": 11}, "a-b": {"type": "string", "maxLength": 17}, "pad": {"type": "array", "items": {"type": "integer"}, "maxItems": 10000}, "rows": {"type": "array", "items": {"type": "object", "properties": {"k": {"type": "string", "maxLength": 10}, "v": {"type": "array", "items": {"type": "integer"}, "maxItems": 17}, "w": {"type": "array", "items": {"type": "integer"}, "maxItems": 29}}}, "maxItems": 3}, "o": {"type": "object", "properties": {"p": {"type": "object", "properties": {"l": {"type": "array", "items": {"type": "string", "maxLength": 25}, "maxItems": 4}, "m": {"type": "object", "additionalProperties": {"type": "string", "maxLength": 25}, "maxProperties": 6}}}}}, "res": {"type": "object", "x-kubernetes-embedded-resource": true, "x-kubernetes-preserve-unknown-fields": true}}, "x-kubernetes-validations": [
      {"rule": "(true) || 0 in self.pad"},
      {"rule": "(self.texts.isSorted()) || 0 in self.pad"},
      {"rule": "(self.ints.sum() > 0) || 0 in self.pad"},
      {"rule": "(self.texts.min() == 'a') || 0 in self.pad"},
      {"rule": "(self.texts.max() == self.s) || 0 in self.pad"},
      {"rule": "(self.texts.indexOf('a') > 0) || 0 in self.pad"},
      {"rule": "(self.texts.map(x, x).isSorted()) || 0 in self.pad"},
      {"rule": "(['a', 'b'].isSorted()) || 0 in self.pad"},
      {"rule": "(self.s.indexOf('a') > self.s.lastIndexOf('a', 2)) || 0 in self.pad"},
      {"rule": "(self.s.charAt(1) == self.s) || 0 in self.pad"},
      {"rule": "(self.s.lowerAscii() == self.s.upperAscii()) || 0 in self.pad"},
      {"rule": "(self.s.substring(1) == self.s.trim()) || 0 in self.pad"},
      {"rule": "(self.s.replace('a', 'bbb').contains('a')) || 0 in self.pad"},
      {"rule": "(self.s.replace('aaa', 'b').contains('a')) || 0 in self.pad"},
      {"rule": "(self.s.replace('', 'bb').contains('a')) || 0 in self.pad"},
      {"rule": "(self.s.replace(self.t, 'b', 1).contains('a')) || 0 in self.pad"},
      {"rule": "(self.s.split('/').all(x, x == 'a')) || 0 in self.pad"},
      {"rule": "(self.s.split('/', 3).all(x, x.contains('a'))) || 0 in self.pad"},
      {"rule": "(self.s.split('/')[0] == self.s) || 0 in self.pad"},
      {"rule": "(self.texts.join().contains('a')) || 0 in self.pad"},
      {"rule": "(self.texts.join('-----').contains('a')) || 0 in self.pad"},
      {"rule": "(self.texts.map(x, x).join(',') == 'a') || 0 in self.pad"},
      {"rule": "(self.s.find('[a-z]+[0-9]*').contains('a')) || 0 in self.pad"},
      {"rule": "(self.s.findAll('[a-z]+', 2).all(x, true)) || 0 in self.pad"},
      {"rule": "(matches(self.s, '^[a-z]+[0-9]*$')) || 0 in self.pad"},
      {"rule": "(self.s.matches(self.t)) || 0 in self.pad"},
      {"rule": "(isURL(self.s)) || 0 in self.pad"},
      {"rule": "(url(self.s).getHost() == self.s) || 0 in self.pad"},
      {"rule": "(url(self.s) == url(self.t)) || 0 in self.pad"},
      {"rule": "(url(self.t) != url(self.s)) || 0 in self.pad"},
      {"rule": "(url(self.s).getQuery().size() > 0) || 0 in self.pad"},
      {"rule": "(ip(self.s) == ip(self.t)) || 0 in self.pad"},
      {"rule": "(ip(self.s) != ip(self.t)) || 0 in self.pad"},
      {"rule": "(ip.isCanonical(self.s) && isIP(self.s)) || 0 in self.pad"},
      {"rule": "(cidr(self.s).ip().family() == 4) || 0 in self.pad"},
      {"rule": "(cidr(self.s).containsIP(ip(self.t))) || 0 in self.pad"},
      {"rule": "(cidr(self.s).containsIP(self.t)) || 0 in self.pad"},
      {"rule": "(cidr(self.s).containsCIDR(self.t)) || 0 in self.pad"},
      {"rule": "(cidr(self.s).containsCIDR(cidr(self.t))) || 0 in self.pad"},
      {"rule": "(cidr(self.s) == cidr(self.s).masked()) || 0 in self.pad"},
      {"rule": "(quantity(self.s) == quantity(self.t)) || 0 in self.pad"},
      {"rule": "(quantity(self.s).add(1).isLessThan(quantity('1'))) || 0 in self.pad"},
      {"rule": "(semver(self.s, true) == semver(self.t)) || 0 in self.pad"},
      {"rule": "(isSemver(self.s) && isSemver(self.s, true)) || 0 in self.pad"},
      {"rule": "(format.uri().validate(self.s).hasValue()) || 0 in self.pad"},
      {"rule": "(format.named(self.s).hasValue()) || 0 in self.pad"},
      {"rule": "(format.uri() == format.uuid()) || 0 in self.pad"},
      {"rule": "(sets.equivalent(self.ints, self.ints)) || 0 in self.pad"},
      {"rule": "(sets.intersects(self.texts, ['a'])) || 0 in self.pad"},
      {"rule": "(self.ios.contains('a')) || 0 in self.pad"},
      {"rule": "(self.ios == self.ios) || 0 in self.pad"},
      {"rule": "(self.iou == self.s) || 0 in self.pad"},
      {"rule": "(self.ios < self.ios) || 0 in self.pad"},
      {"rule": "(type(self.ios) == string) || 0 in self.pad"},
      {"rule": "(type(self.s) == type(self.t)) || 0 in self.pad"},
      {"rule": "(string(self.ios) == self.s) || 0 in self.pad"},
      {"rule": "(string(self.s) == self.s) || 0 in self.pad"},
      {"rule": "(int(self.s) == self.n) || 0 in self.pad"},
      {"rule": "(string(self.b).contains('a')) || 0 in self.pad"},
      {"rule": "(self.d == self.d && self.day == self.day && self.at == self.at) || 0 in self.pad"},
      {"rule": "(self.e.contains('a')) || 0 in self.pad"},
      {"rule": "(self.namespace == self.s) || 0 in self.pad"},
      {"rule": "(self.__namespace__ == self.s) || 0 in self.pad"},
      {"rule": "(self.a__dash__b == self.s) || 0 in self.pad"},
      {"rule": "(self.m.all(k, k.contains('a'))) || 0 in self.pad"},
      {"rule": "(self.m.all(k, v, v.contains(k))) || 0 in self.pad"},
      {"rule": "(self.o.p.m.all(k, v, k.contains('a'))) || 0 in self.pad"},
      {"rule": "(self.o.p.l.all(i, v, v.contains('a') && i == 1)) || 0 in self.pad"},
      {"rule": "(self.m.a.contains('a')) || 0 in self.pad"},
      {"rule": "(self.m['a'].contains('a')) || 0 in self.pad"},
      {"rule": "(self.rows.all(r, r.v.all(x, r.w.size() > x))) || 0 in self.pad"},
      {"rule": "(self.rows.all(r, r.w.all(x, r.k == 'a'))) || 0 in self.pad"},
      {"rule": "(self.rows.filter(r, true).all(r, r.k == self.s)) || 0 in self.pad"},
      {"rule": "(self.rows.filter(r, true)[0].k == self.s) || 0 in self.pad"},
      {"rule": "(self.rows == self.rows && self.o == self.o) || 0 in self.pad"},
      {"rule": "(self.?s.orValue('') == self.s) || 0 in self.pad"},
      {"rule": "(self.?s.optMap(x, x == 'a').hasValue()) || 0 in self.pad"},
      {"rule": "(self.?n == self.?n) || 0 in self.pad"},
      {"rule": "(self.texts.first().value() == self.s) || 0 in self.pad"},
      {"rule": "(self.m.transformMap(k, v, v).size() > 0) || 0 in self.pad"},
      {"rule": "(self.texts.transformList(i, v, v).all(x, x == self.s)) || 0 in self.pad"},
      {"rule": "(self.res.kind == self.s) || 0 in self.pad"},
      {"rule": "(dyn(self.s).contains('a')) || 0 in self.pad"},
      {"rule": "(self.s in self.texts && self.s in self.m) || 0 in self.pad"},
      {"rule": "((self.texts + ['a']).all(x, x == self.s)) || 0 in self.pad"},
      {"rule": "('%s'.format([self.s]) == self.s) || 0 in self.pad"},
      {"rule": "(strings.quote(self.s).contains('a')) || 0 in self.pad"},
      {"rule": "((self.n > 0 ? self.s : self.t).contains('a')) || 0 in self.pad"}]}, "maxItems": 1000}}}}

- name: cel-more-evaluation
  steps:
  - crd: {schema: {"type": "object", "properties": {"spec": {"type": "object", "properties": {"s": {"type": "string", "maxLength": 20}, "n": {"type": "integer"}, "f": {"type": "number"}, "texts": {"type": "array", "items": {"type": "string", "maxLength": 9}, "maxItems": 4}, "ints": {"type": "array", "items": {"type": "integer"}, "maxItems": 4}, "none": {"type": "array", "items": {"type": "integer"}, "maxItems": 4}, "m": {"type": "object", "additionalProperties": {"type": "string", "maxLength": 9}, "maxProperties": 4}, "ios": {"x-kubernetes-int-or-string": true}, "b": {"type": "string", "maxLength": 9, "format": "byte"}, "d": {"type": "string", "format": "duration"}, "day": {"type": "string", "format": "date"}, "at": {"type": "string", "format": "date-time"}, "namespace": {"type": "string", "maxLength": 9}, "a-b": {"type": "string", "maxLength": 9}, "rows": {"type": "array", "items": {"type": "object", "properties": {"k": {"type": "string", "maxLength": 4}, "v": {"type": "integer"}}, "required": ["k"]}, "maxItems": 4, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["k"]}, "set": {"type": "array", "items": {"type": "string", "maxLength": 4}, "maxItems": 4, "x-kubernetes-list-type": "set"}, "nul": {"type": "integer", "nullable": true}, "nm": {"type": "object", "additionalProperties": {"type": "integer", "nullable": true}, "maxProperties": 4}, "nl": {"type": "array", "items": {"type": "integer", "nullable": true}, "maxItems": 4}, "objs": {"type": "array", "items": {"type": "object", "properties": {"a-b": {"type": "integer"}, "n": {"type": "integer", "nullable": true}}, "x-kubernetes-preserve-unknown-fields": true}, "maxItems": 5}, "whole": {"type": "integer"}, "times": {"type": "array", "items": {"type": "string", "format": "date-time"}, "maxItems": 4, "x-kubernetes-list-type": "set"}}, "x-kubernetes-validations": [
      {"rule": "self.m == {'a': '1', 'b-c': '2'}"},
      {"rule": "{'a': '1', 'b-c': '2'} == self.m"},
      {"rule": "self.m != {'a': '1', 'b-c': '2'}"},
      {"rule": "self.m == {}"},
      {"rule": "self.m != {'a': '2'}"},
      {"rule": "self.objs[0] == self.objs[0]"},
      {"rule": "self.objs[0] == self.objs[1]"},
      {"rule": "self.objs[0] == self.objs[2]"},
      {"rule": "self.objs[0] == self.objs[3]"},
      {"rule": "self.objs[3] == self.objs[0]"},
      {"rule": "self.objs[0] == self.objs[4]"},
      {"rule": "self.objs[4] == self.objs[0]"},
      {"rule": "self.objs[0] in self.objs"},
      {"rule": "self.objs.indexOf(self.objs[2]) == 2"},
      {"rule": "size(dyn(self.objs[0])) == 3"},
      {"rule": "dyn(self.objs[0])['a-b'] == 1"},
      {"rule": "'u' in dyn(self.objs[0])"},
      {"rule": "dyn(self.ints) == 1"},
      {"rule": "dyn(self.m) != 1"},
      {"rule": "self.objs[0] != null"},
      {"rule": "has(self.nul)"},
      {"rule": "self.?nul.hasValue()"},
      {"rule": "has(self.nm.a)"},
      {"rule": "type(self.nm.a) == null_type"},
      {"rule": "self.nl.sum() == 1"},
      {"rule": "self.nl.isSorted()"},
      {"rule": "1 in self.nl"},
      {"rule": "self.nl == self.nl"},
      {"rule": "self.set == ['b', 'a']"},
      {"rule": "self.set == ['a', 'a']"},
      {"rule": "(self.set + ['c', 'a', 'c']).size() == 3"},
      {"rule": "(['a'] + self.set).size() == 3"},
      {"rule": "self.set + ['c'] == ['c', 'b', 'a']"},
      {"rule": "(self.rows + self.rows).size() == 2"},
      {"rule": "(self.ints + [4])[3] == 4"},
      {"rule": "(self.times + [timestamp('2021-01-01T00:00:00Z')])[2] > self.at"},
      {"rule": "self.times == self.times"},
      {"rule": "self.times == [self.at, self.at + duration('1h')]"},
      {"rule": "dyn(self.ints) + dyn(self.texts) == []"},
      {"rule": "(self.ints + self.ints).sum() == 12"},
      {"rule": "(self.rows + self.rows.filter(r, true))[0].k == 'a'"},
      {"rule": "self.at in self.times"},
      {"rule": "self.times.min() == self.at"},
      {"rule": "optional.ofNonZeroValue(self.none).hasValue()"},
      {"rule": "optional.ofNonZeroValue(self.ints).hasValue()"},
      {"rule": "type(self.m) == map && type(self.ints) == list"},
      {"rule": "type(self.objs[0]) == map"},
      {"rule": "self.d == duration('24h')"},
      {"rule": "self.at.getHours() == 10"},
      {"rule": "string(self.at) == '2020-05-05T12:00:00+02:00'"},
      {"rule": "self.at.getHours('Europe/Paris') == 12"},
      {"rule": "self.whole == 1"},
      {"rule": "self.f == 2.0 && self.f < 3 && self.n > 2.5"},
      {"rule": "self.ios.endsWith('%')"},
      {"rule": "self.ios + 1 > 0"},
      {"rule": "self.ios.matches('^5')"},
      {"rule": "size(self.ios) == 2"},
      {"rule": "dyn(self.n).startsWith('a')"},
      {"rule": "dyn(self.n).matches('a')"},
      {"rule": "dyn(self.n).find('a') == ''"},
      {"rule": "dyn(self.n).lowerAscii() == ''"},
      {"rule": "isIP(dyn(self.n))"},
      {"rule": "quantity(dyn(self.n)).isInteger()"},
      {"rule": "isQuantity(dyn(self.n))"},
      {"rule": "self.ints[-1] == 1"},
      {"rule": "self.ints[3] == 1"},
      {"rule": "self.m['z'] == ''"},
      {"rule": "self.m[?'z'].orValue(self.m.y) == ''"},
      {"rule": "self.none.min() == 0"},
      {"rule": "self.none.sum() == 0"},
      {"rule": "[9223372036854775807, 1].sum() > 0"},
      {"rule": "[9223372036854775807, 1, 1].sum() > 0"},
      {"rule": "[1.5, 2.0].sum() == 3.5"},
      {"rule": "self.s.find(self.s + '(') == ''"},
      {"rule": "self.s.findAll('l', 0) == []"},
      {"rule": "self.s.findAll('l', -1) == ['l', 'l']"},
      {"rule": "self.s.indexOf('l', 9) == -1"},
      {"rule": "self.s.indexOf('', 5) == 5"},
      {"rule": "self.s.lastIndexOf('l', 9) == 3"},
      {"rule": "self.s.lastIndexOf('') == 5"},
      {"rule": "self.s.charAt(5) == ''"},
      {"rule": "self.s.substring(3, 2) == ''"},
      {"rule": "self.s.split('') == ['h', 'é', 'l', 'l', 'o']"},
      {"rule": "self.s.replace('', '-', 2) == '-h-éllo'"},
      {"rule": "url('/a#f').getEscapedPath() == '/a'"},
      {"rule": "url('https://a/b?x=1#f').getQuery() == {'x': ['1']}"},
      {"rule": "url('a/b').getHost() == ''"},
      {"rule": "isURL('https://a:b')"},
      {"rule": "isURL('')"},
      {"rule": "url('https://a') == url('https://a')"},
      {"rule": "ip('fe80::1%eth0').family() == 6"},
      {"rule": "ip('::ffff:1.2.3.4').family() == 4"},
      {"rule": "ip.isCanonical('x')"},
      {"rule": "type(ip('1.2.3.4')) == net.IP && type(cidr('::/0')) == net.CIDR"},
      {"rule": "cidr('::ffff:1.2.3.4/120').prefixLength() == 1"},
      {"rule": "cidr('1.2.3.4/33').prefixLength() == 1"},
      {"rule": "cidr('1.2.3.0/24').containsIP('x')"},
      {"rule": "cidr('1.2.3.0/24').containsIP('::ffff:1.2.3.4')"},
      {"rule": "cidr('1.2.3.4/24').containsCIDR('1.2.3.0/24')"},
      {"rule": "cidr('1.2.3.0/24').containsCIDR('::ffff:1.2.3.4/120')"},
      {"rule": "string(cidr('1.2.3.4/24').masked()) == '1.2.3.0/24'"},
      {"rule": "isCIDR('1.2.3.4/24')"},
      {"rule": "quantity('').isInteger()"},
      {"rule": "quantity('1e30').asInteger() > 0"},
      {"rule": "quantity('1Gi').sub(quantity('1Mi')).isInteger()"},
      {"rule": "quantity('1.5Gi').isInteger()"},
      {"rule": "quantity('1').add(quantity('500m')) == quantity('1.5')"},
      {"rule": "quantity('9999999999999999999999999999G').asApproximateFloat() > 1e36"},
      {"rule": "semver('1.0-rc', true).major() == 1"},
      {"rule": "semver(' 1.0.0', true).major() == 1"},
      {"rule": "semver('1.0.0 ', true).major() == 1"},
      {"rule": "semver('01.01.01-a', true).major() == 1"},
      {"rule": "semver('', true).major() == 1"},
      {"rule": "semver('').major() == 1"},
      {"rule": "semver('1.0.00-a', true).major() == 1"},
      {"rule": "semver('01.0.0').major() == 1"},
      {"rule": "semver('1.0.0+a') == semver('1.0.0+b')"},
      {"rule": "format.named('datetime').value() == format.datetime()"},
      {"rule": "format.named('date-time').hasValue()"},
      {"rule": "optional.unwrap([self.?n, self.?nul]) == [3]"},
      {"rule": "self.texts.exists_one(x, x == 'a')"},
      {"rule": "self.m.existsOne(k, v, v == '1')"},
      {"rule": "dyn(self.n) in [3.0]"},
      {"rule": "self.n % 0 == 1"},
      {"rule": "uint(-self.n) == 1u"},
      {"rule": "bool(self.s)"},
      {"rule": "duration(self.s) > duration('1s')"},
      {"rule": "timestamp(self.s) > self.at"},
      {"rule": "false", "messageExpression": "'%s'.format([self.s])"},
      {"rule": "false", "messageExpression": "'%s'.format([self.n])"},
      {"rule": "false", "messageExpression": "'%s'.format([self.f])"},
      {"rule": "false", "messageExpression": "'%s'.format([self.texts])"},
      {"rule": "false", "messageExpression": "'%s'.format([self.m])"},
      {"rule": "false", "messageExpression": "'%s'.format([self.ios])"},
      {"rule": "false", "messageExpression": "'%s'.format([self.b])"},
      {"rule": "false", "messageExpression": "'%s'.format([self.d])"},
      {"rule": "false", "messageExpression": "'%s'.format([self.day])"},
      {"rule": "false", "messageExpression": "'%s'.format([self.at])"},
      {"rule": "false", "messageExpression": "'%s'.format([self.rows])"},
      {"rule": "false", "messageExpression": "'%s'.format([self.nl])"},
      {"rule": "false", "messageExpression": "'%s'.format([self.nm])"},
      {"rule": "false", "messageExpression": "'%s'.format([format.dns1123Label().validate('-A_/').value()])"},
      {"rule": "false", "messageExpression": "'%s'.format([format.dns1123Subdomain().validate('-A_/').value()])"},
      {"rule": "false", "messageExpression": "'%s'.format([format.dns1035Label().validate('-A_/').value()])"},
      {"rule": "false", "messageExpression": "'%s'.format([format.dns1123LabelPrefix().validate('-A_/').value()])"},
      {"rule": "false", "messageExpression": "'%s'.format([format.qualifiedName().validate('-A_/').value()])"},
      {"rule": "false", "messageExpression": "'%s'.format([format.labelValue().validate('-A_/').value()])"},
      {"rule": "false", "messageExpression": "'%s'.format([format.uri().validate('-A_/').value()])"},
      {"rule": "false", "messageExpression": "'%s'.format([format.uuid().validate('-A_/').value()])"},
      {"rule": "false", "messageExpression": "'%s'.format([format.byte().validate('-A_/').value()])"},
      {"rule": "false", "messageExpression": "'%s'.format([format.date().validate('-A_/').value()])"},
      {"rule": "false", "messageExpression": "'%s'.format([format.datetime().validate('-A_/').value()])"},
      {"rule": "false", "messageExpression": "'%d %.2f %e %b %o %X'.format([1234567, 1234.5, 1234.5, 5, 9, 'hi'])"},
      {"rule": "false", "messageExpression": "' padded '"},
      {"rule": "false", "messageExpression": "'a\\rb'"}]}}}}
  - create: {"metadata": {"name": "w"}, "spec": {"s": "héllo", "n": 3, "f": 2, "texts": ["b", "a"], "ints": [3, 1, 2], "none": [], "m": {"a": "1", "b-c": "2"}, "ios": "5%", "b": "aGk=", "d": "1d", "day": "2024-01-01", "at": "2020-05-05T12:00:00+02:00", "namespace": "ns", "a-b": "x", "rows": [{"k": "a", "v": 1}, {"k": "b"}], "set": ["a", "b"], "nul": null, "nm": {"a": null}, "nl": [null, 1], "objs": [{"a-b": 1, "n": null, "u": 1}, {"a-b": 2, "n": null, "u": 1}, {"a-b": 1, "n": null, "u": 2}, {"a-b": 1, "n": 1, "u": 1}, {"a-b": 1, "u": 1, "x": 1}], "whole": 1.0, "times": ["2020-05-05T12:00:00+02:00", "2020-05-05T11:00:00Z"]}}
    only: ["spec"]

- name: cel-more-compile-errors
  steps:
  - crd: {schema: {"type": "object", "properties": {"spec": {"type": "object", "properties": {"s": {"type": "string", "maxLength": 20}, "n": {"type": "integer"}, "f": {"type": "number"}, "texts": {"type": "array", "items": {"type": "string", "maxLength": 9}, "maxItems": 4}, "ints": {"type": "array", "items": {"type": "integer"}, "maxItems": 4}, "none": {"type": "array", "items": {"type": "integer"}, "maxItems": 4}, "m": {"type": "object", "additionalProperties": {"type": "string", "maxLength": 9}, "maxProperties": 4}, "ios": {"x-kubernetes-int-or-string": true}, "b": {"type": "string", "maxLength": 9, "format": "byte"}, "d": {"type": "string", "format": "duration"}, "day": {"type": "string", "format": "date"}, "at": {"type": "string", "format": "date-time"}, "namespace": {"type": "string", "maxLength": 9}, "a-b": {"type": "string", "maxLength": 9}, "rows": {"type": "array", "items": {"type": "object", "properties": {"k": {"type": "string", "maxLength": 4}, "v": {"type": "integer"}}, "required": ["k"]}, "maxItems": 4, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["k"]}, "set": {"type": "array", "items": {"type": "string", "maxLength": 4}, "maxItems": 4, "x-kubernetes-list-type": "set"}, "nul": {"type": "integer", "nullable": true}, "nm": {"type": "object", "additionalProperties": {"type": "integer", "nullable": true}, "maxProperties": 4}, "nl": {"type": "array", "items": {"type": "integer", "nullable": true}, "maxItems": 4}, "objs": {"type": "array", "items": {"type": "object", "properties": {"a-b": {"type": "integer"}, "n": {"type": "integer", "nullable": true}}, "x-kubernetes-preserve-unknown-fields": true}, "maxItems": 5}, "whole": {"type": "integer"}, "times": {"type": "array", "items": {"type": "string", "format": "date-time"}, "maxItems": 4, "x-kubernetes-list-type": "set"}}, "x-kubernetes-validations": [
      {"rule": "self.n.x"},
      {"rule": "self.ints == null"},
      {"rule": "self.s == null"},
      {"rule": "self.m == self.texts"},
      {"rule": "self.s.reverse() == ''"},
      {"rule": "self.ints.reverse() == []"},
      {"rule": "self.ints.flatten() == []"},
      {"rule": "self.ios"},
      {"rule": "self.s.find('(') == ''"},
      {"rule": "self.s.findAll('(', 1) == []"},
      {"rule": "int('x') == 1"},
      {"rule": "timestamp('x') == self.at"},
      {"rule": "'%d'.format(['a']) == ''"},
      {"rule": "'%s %s'.format([1]) == ''"},
      {"rule": "{'a': 1, 'b': 'x'}.size() == 2"},
      {"rule": "quantity('1').sign() == 1"},
      {"rule": "url('/').x == 1"},
      {"rule": "self.`a-b` == ''"},
      {"rule": "self.if == 1"},
      {"rule": "self.ints.all(1, true)"},
      {"rule": "self.texts.sum() == ''"},
      {"rule": "self.ints.join() == ''"},
      {"rule": "ip(1) == ip('::1')"},
      {"rule": "semver('1.0.0') < semver('2.0.0')"},
      {"rule": "self.?n == 1"},
      {"rule": "has(self)"},
      {"rule": "Object{a: 1} == 1"},
      {"rule": "jsonpatch.escapeKey('a') == ''"},
      {"rule": "self.ints.includes(1)"},
      {"rule": "self.s.format([1]) == 1"},
      {"rule": "true", "messageExpression": "self.s.find('(')"},
      {"rule": "true", "messageExpression": "self.ios"},
      {"rule": "true", "messageExpression": "oldSelf.s"},
      {"rule": "true", "optionalOldSelf": false}]}}}}

- name: cel-more-field-paths
  steps:
  - crd: {schema: {"type": "object", "properties": {"spec": {"type": "object", "properties": {"a": {"type": "object", "properties": {"b": {"type": "integer"}, "it's": {"type": "integer"}, "1": {"type": "integer"}}}, "m": {"type": "object", "additionalProperties": {"type": "object", "properties": {"c": {"type": "integer"}}}, "maxProperties": 4}, "l": {"type": "array", "items": {"type": "integer"}, "maxItems": 4}, "p": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}}, "x-kubernetes-validations": [
      {"rule": "true", "fieldPath": " "},
      {"rule": "true", "fieldPath": "."},
      {"rule": "true", "fieldPath": ".a."},
      {"rule": "true", "fieldPath": "..a"},
      {"rule": "true", "fieldPath": ".a.b.c"},
      {"rule": "true", "fieldPath": ".a['it\\'s']"},
      {"rule": "true", "fieldPath": ".a.it's"},
      {"rule": "true", "fieldPath": ".a[\"b\"]"},
      {"rule": "true", "fieldPath": ".a['b'"},
      {"rule": "true", "fieldPath": ".a['b']x"},
      {"rule": "true", "fieldPath": ".m.k.c"},
      {"rule": "true", "fieldPath": ".m['']"},
      {"rule": "true", "fieldPath": ".m['\\x']"},
      {"rule": "true", "fieldPath": ".l"},
      {"rule": "true", "fieldPath": ".l.x"},
      {"rule": "true", "fieldPath": ".p.x"},
      {"rule": "true", "fieldPath": ".a.1"},
      {"rule": "true", "fieldPath": " .a"},
      {"rule": "true", "fieldPath": ".a "},
      {"rule": "true", "fieldPath": ".a\n.b"},
      {"rule": "true", "fieldPath": ".m..c"},
      {"rule": "true", "fieldPath": ".m.["},
      {"rule": "true", "fieldPath": "$.a"},
      {"rule": "true", "messageExpression": " "},
      {"rule": "a\nb", "messageExpression": "'a'"},
      {"rule": "true\n", "message": "a\n"},
      {"rule": "true", "reason": ""}]}}}}

- name: cel-more-sizes
  steps:
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"bool": {"type": "array", "items": {"type": "boolean"}, "x-kubernetes-validations": [{"rule": "self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true)"}]}, "text": {"type": "array", "items": {"type": "string"}, "x-kubernetes-validations": [{"rule": "self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true)"}]}, "dur": {"type": "array", "items": {"type": "string", "format": "duration"}, "x-kubernetes-validations": [{"rule": "self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true)"}]}, "day": {"type": "array", "items": {"type": "string", "format": "date"}, "x-kubernetes-validations": [{"rule": "self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true)"}]}, "at": {"type": "array", "items": {"type": "string", "format": "date-time"}, "x-kubernetes-validations": [{"rule": "self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true)"}]}, "ios": {"type": "array", "items": {"x-kubernetes-int-or-string": true}, "x-kubernetes-validations": [{"rule": "self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true)"}]}, "obj": {"type": "array", "items": {"type": "object", "properties": {"abc": {"type": "integer"}, "d": {"type": "string", "default": "a"}, "e-f g": {"type": "integer"}}, "required": ["abc", "d", "e-f g"]}, "x-kubernetes-validations": [{"rule": "self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true)"}]}}}}}}
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"m": {"type": "object", "additionalProperties": {"type": "integer"}, "x-kubernetes-validations": [{"rule": "self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true) && self.all(x, true)"}]}, "l": {"type": "array", "items": {"type": "array", "items": {"type": "string", "maxLength": 100, "x-kubernetes-validations": [{"rule": "self.contains('a')"}]}, "maxItems": 2}}, "open": {"type": "object", "properties": {"s": {"type": "string", "x-kubernetes-validations": [{"rule": "self.contains('a')"}]}}, "additionalProperties": true}}}}}}
  - crd: {"schema": {"type": "object", "properties": {"metadata": {"type": "object", "properties": {"name": {"type": "string", "maxLength": 10, "x-kubernetes-validations": [{"rule": "self.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}]}}}}}}
  - crd: {"schema": {"type": "object", "properties": {"metadata": {"type": "object", "properties": {"name": {"type": "string", "maxLength": 10}}}}, "x-kubernetes-validations": [{"rule": "self.metadata.name.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}]}}
  - crd: {"schema": {"type": "object", "properties": {"apiVersion": {"type": "string"}, "kind": {"type": "string"}, "metadata": {"type": "object", "properties": {"name": {"type": "string", "maxLength": 10}, "generateName": {"type": "string", "maxLength": 10}}}}, "x-kubernetes-validations": [{"rule": "self.metadata.name.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}]}}
  - crd: {"schema": {"type": "object", "properties": {"metadata": {"type": "object", "x-kubernetes-validations": [{"rule": "self.name != 'a'"}]}}}}
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"e": {"type": "object", "properties": {"metadata": {"type": "object", "properties": {"labels": {"type": "object", "additionalProperties": {"type": "string", "maxLength": 4}, "maxProperties": 4}}, "x-kubernetes-validations": [{"rule": "has(self.labels)"}]}, "kind": {"type": "string", "maxLength": 4, "x-kubernetes-validations": [{"rule": "self.matches('^aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa$')"}]}}, "x-kubernetes-embedded-resource": true}}}}}}
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"l": {"type": "array", "items": {"x-kubernetes-preserve-unknown-fields": true}, "maxItems": 4, "x-kubernetes-validations": [{"rule": "true"}]}}}}}}
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"l": {"type": "array", "items": {"x-kubernetes-preserve-unknown-fields": true}, "maxItems": 4}}, "x-kubernetes-validations": [{"rule": "has(self.l)"}]}}}}
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"a": {"type": "integer", "x-kubernetes-validations": [{"rule": " "}]}, "b": {"type": "integer", "x-kubernetes-validations": [{"rule": "x"}]}}, "x-kubernetes-validations": [{"rule": "y"}]}}}}
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"a": {"type": "integer", "default": 1, "x-kubernetes-validations": [{"rule": "x"}]}, "b": {"type": "integer", "x-kubernetes-validations": [{"rule": "y"}]}}}}}}
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"a": {"type": "integer", "default": 1, "x-kubernetes-validations": [{"rule": "self == 0"}, {"rule": "true", "message": " "}]}, "b": {"type": "integer", "x-kubernetes-validations": [{"rule": "y"}]}}}}}}
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"a": {"type": "integer", "default": 1, "x-kubernetes-validations": [{"rule": "oldSelf.hasValue()", "optionalOldSelf": true}]}}}}}}
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"m": {"type": "object", "additionalProperties": {"type": "integer", "default": 1, "x-kubernetes-validations": [{"rule": "self == 0"}]}, "maxProperties": 4}}}}}}
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"l": {"type": "array", "items": {"type": "object", "properties": {"a": {"type": "integer", "default": 1, "x-kubernetes-validations": [{"rule": "self == 0"}]}}}, "maxItems": 4, "default": [{"a": 2}]}}}}}}
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"o": {"type": "object", "properties": {"a": {"type": "integer", "default": 1}}, "default": {}, "x-kubernetes-validations": [{"rule": "self.a == 1"}]}}}}}}
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"o": {"type": "object", "properties": {"a": {"type": "integer"}}, "allOf": [{"x-kubernetes-validations": [{"rule": "self.a == 1"}]}]}}}}}}
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"m": {"type": "object", "additionalProperties": {"type": "integer", "x-kubernetes-validations": [{"rule": "self == oldSelf"}]}, "maxProperties": 4, "x-kubernetes-map-type": "atomic"}, "l": {"type": "array", "items": {"type": "integer", "x-kubernetes-validations": [{"rule": "true", "messageExpression": "oldSelf > 0 ? 'a' : 'b'"}]}, "maxItems": 4}}}}}}

- name: cel-more-ratcheting
  steps:
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"note": {"type": "string"}, "atomic": {"type": "array", "items": {"type": "object", "properties": {"v": {"type": "integer"}}}, "maxItems": 4}, "set": {"type": "array", "items": {"type": "integer"}, "maxItems": 4, "x-kubernetes-list-type": "set"}, "keyed": {"type": "array", "items": {"type": "object", "properties": {"k": {"type": "string", "maxLength": 4}, "v": {"type": "integer"}}, "required": ["k"]}, "maxItems": 4, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["k"]}, "m": {"type": "object", "additionalProperties": {"type": "integer"}, "maxProperties": 4}, "open": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}, "said": {"type": "integer"}, "broken": {"type": "integer"}, "opt": {"type": "integer"}}}}}}
  - create: {"metadata": {"name": "a"}, "spec": {"atomic": [{"v": 1}, {"v": -1}]}}
    only: ["spec"]
  - create: {"metadata": {"name": "s"}, "spec": {"set": [1, -1]}}
    only: ["spec"]
  - create: {"metadata": {"name": "k"}, "spec": {"keyed": [{"k": "a", "v": 1}, {"k": "b", "v": -1}]}}
    only: ["spec"]
  - create: {"metadata": {"name": "m"}, "spec": {"m": {"a": 1}}}
    only: ["spec"]
  - create: {"metadata": {"name": "o"}, "spec": {"open": {"x": 1}}}
    only: ["spec"]
  - create: {"metadata": {"name": "said"}, "spec": {"said": 1}}
    only: ["spec"]
  - create: {"metadata": {"name": "b"}, "spec": {"broken": 0}}
    only: ["spec"]
  - create: {"metadata": {"name": "opt"}, "spec": {"opt": 1}}
    only: ["spec"]
  - create: {"metadata": {"name": "root"}, "spec": {}}
    only: ["spec"]
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"note": {"type": "string"}, "atomic": {"type": "array", "items": {"type": "object", "properties": {"v": {"type": "integer", "x-kubernetes-validations": [{"rule": "self < 0"}]}}}, "maxItems": 4}, "set": {"type": "array", "items": {"type": "integer", "x-kubernetes-validations": [{"rule": "self < 0"}]}, "maxItems": 4, "x-kubernetes-list-type": "set", "x-kubernetes-validations": [{"rule": "size(self) == 0"}]}, "keyed": {"type": "array", "items": {"type": "object", "properties": {"k": {"type": "string", "maxLength": 4}, "v": {"type": "integer", "x-kubernetes-validations": [{"rule": "self < 0"}]}}, "required": ["k"]}, "maxItems": 4, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["k"], "x-kubernetes-validations": [{"rule": "size(self) == 0"}]}, "m": {"type": "object", "additionalProperties": {"type": "integer", "x-kubernetes-validations": [{"rule": "self < 0"}]}, "maxProperties": 4}, "open": {"type": "object", "x-kubernetes-preserve-unknown-fields": true, "x-kubernetes-validations": [{"rule": "false"}]}, "said": {"type": "integer", "x-kubernetes-validations": [{"rule": "self < 0", "messageExpression": "oldSelf == 1 ? 'was one' : 'other'"}]}, "broken": {"type": "integer", "x-kubernetes-validations": [{"rule": "1 / self == 1"}]}, "opt": {"type": "integer", "x-kubernetes-validations": [{"rule": "oldSelf.orValue(0) < 0", "optionalOldSelf": true, "messageExpression": "oldSelf.hasValue() ? 'had' : 'had not'", "message": "fell back"}]}}}}, "x-kubernetes-validations": [{"rule": "self.metadata.name != 'root'"}]}}
  - patch: "$W/a"
    body: {"spec": {"note": "x"}}
    only: ["spec"]
  - patch: "$W/a"
    body: {"spec": {"atomic": [{"v": 1}, {"v": -2}]}}
    only: ["spec"]
  - patch: "$W/s"
    body: {"spec": {"note": "x"}}
    only: ["spec"]
  - patch: "$W/s"
    body: {"spec": {"set": [-1, 1]}}
    only: ["spec"]
  - patch: "$W/k"
    body: {"spec": {"keyed": [{"k": "b", "v": -1}, {"k": "a", "v": 1}]}}
    only: ["spec"]
  - patch: "$W/k"
    body: {"spec": {"keyed": [{"k": "a", "v": 1}, {"k": "c", "v": 1}]}}
    only: ["spec"]
  - patch: "$W/m"
    body: {"spec": {"m": {"b": -1}}}
    only: ["spec"]
  - patch: "$W/m"
    body: {"spec": {"m": {"c": 1}}}
    only: ["spec"]
  - patch: "$W/o"
    body: {"spec": {"note": "x"}}
    only: ["spec"]
  - patch: "$W/said"
    body: {"spec": {"note": "x"}}
    only: ["spec"]
  - create: {"metadata": {"name": "said2"}, "spec": {"said": 1}}
    only: ["spec"]
  - patch: "$W/b"
    body: {"spec": {"note": "x"}}
    only: ["spec"]
  - patch: "$W/opt"
    body: {"spec": {"note": "x"}}
    only: ["spec"]
  - create: {"metadata": {"name": "opt2"}, "spec": {"opt": 1}}
    only: ["spec"]
  - patch: "$W/root"
    body: {"spec": {}}
    only: ["spec"]

- name: cel-more-equality
  steps:
  - crd: {"schema": {"type": "object", "properties": {"spec": {"type": "object", "properties": {"objects": {"type": "object", "additionalProperties": {"type": "array", "items": {"type": "object", "properties": {"a": {"type": "integer", "nullable": true}, "b": {"type": "integer", "nullable": true}, "o": {"type": "object", "properties": {"a": {"type": "integer"}, "b": {"type": "integer"}}}, "a b": {"type": "integer"}, "f": {"x-kubernetes-preserve-unknown-fields": true, "nullable": true}, "y": {"type": "string", "format": "byte"}}, "x-kubernetes-preserve-unknown-fields": true}, "maxItems": 2, "x-kubernetes-validations": [{"rule": "self[0] == self[1]"}, {"rule": "self[1] == self[0]"}, {"rule": "self[0] != self[1]"}]}, "maxProperties": 20}, "maps": {"type": "object", "additionalProperties": {"type": "array", "items": {"type": "object", "additionalProperties": {"type": "integer", "nullable": true}, "maxProperties": 2}, "maxItems": 2, "x-kubernetes-validations": [{"rule": "self[0] == self[1]"}, {"rule": "self[1] == self[0]"}, {"rule": "self[0] != self[1]"}, {"rule": "self[0] == {'b': 1}"}, {"rule": "{'b': 1} == self[0]"}]}, "maxProperties": 20}}}}}}
  - create: {"metadata": {"name": "w"}, "spec": {"objects": {"other": [{"a": 1}, {"b": 1}], "null": [{"a": null}, {"b": 1}], "nulls": [{"a": null}, {"b": null}], "nullone": [{"a": null}, {"a": 1}], "unknown": [{"a": 1}, {"u": 1}], "unknowns": [{"u": 1}, {"v": 1}], "deep": [{"o": {"a": 1}}, {"o": {"b": 1}}], "odd": [{"a b": 1}, {"a b": 2}], "free": [{"f": [1]}, {"f": [2]}], "freenull": [{"f": null}, {"f": null}], "bytes": [{"y": "+A=="}, {"y": "+Q=="}], "float": [{"u": 1}, {"u": 1.5}]}, "maps": {"other": [{"a": 1}, {"b": 1}], "null": [{"a": null}, {"b": 1}], "nulls": [{"a": null}, {"b": null}], "nullone": [{"a": null}, {"a": 1}]}}}
    only: ["spec"]

- name: cel-more-runtime-costs
  steps:
  - crd: {schema: {"type": "object", "properties": {"spec": {"type": "object", "properties": {"probe": {"type": "integer"}, "burn": {"type": "integer"}, "absent": {"type": "string", "maxLength": 9}, "s": {"type": "string", "maxLength": 60, "default": "https://example.com/a/rather/long/path?and=a&query"}, "ip": {"type": "string", "maxLength": 40, "default": "2001:db8:aaaa:bbbb::1"}, "net": {"type": "string", "maxLength": 40, "default": "2001:db8:aaaa:bbbb::/64"}, "texts": {"type": "array", "items": {"type": "string", "maxLength": 30}, "maxItems": 3, "default": ["a text of some length here", "a", "and one more of those"]}, "zeros": {"type": "array", "items": {"type": "integer"}, "maxItems": 999, "default": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}, "text": {"type": "string", "maxLength": 300, "default": "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"}}, "x-kubernetes-validations": [
      {"rule": "self.probe != 0 || [self.texts.isSorted() || size(self.texts.min()) < size(self.texts.max())].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 1 || [self.texts.indexOf(self.s) + self.s.indexOf('a') + self.s.lastIndexOf('a') + [self.burn].sum() > 0].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 2 || [self.s.lowerAscii().trim().substring(1).charAt(1) != ''].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 3 || [size(self.s.replace('a', 'bb').split('b')) > size(self.texts.join('--'))].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 4 || [size(self.s.find('[a-z]+[0-9]*')) > size(self.s.findAll('[a-z]'))].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 5 || [isURL(self.s) && url(self.s).getHost() != '' && url(self.s) == url(self.s)].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 6 || [ip.isCanonical(self.ip) && ip(self.ip) == ip(self.ip) && isIP(self.ip)].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 7 || [cidr(self.net).containsIP(self.ip) && cidr(self.net).containsIP(cidr(self.net).ip())].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 8 || [cidr(self.net).containsCIDR(self.net) && cidr(self.net) == cidr(self.net)].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 9 || [isQuantity(self.s) || isSemver(self.s, true) || quantity('1000000000000').isInteger()].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 10 || [format.dns1123Label().validate(self.s).hasValue()].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 11 || [format.dns1123Subdomain().validate(self.s).hasValue()].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 12 || [format.dns1035Label().validate(self.s).hasValue()].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 13 || [format.dns1123LabelPrefix().validate(self.s).hasValue()].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 14 || [format.dns1123SubdomainPrefix().validate(self.s).hasValue()].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 15 || [format.dns1035LabelPrefix().validate(self.s).hasValue()].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 16 || [format.qualifiedName().validate(self.s).hasValue()].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 17 || [format.labelValue().validate(self.s).hasValue()].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 18 || [format.uri().validate('a b').hasValue()].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 19 || [format.uuid().validate(self.s).hasValue()].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 20 || [format.byte().validate(self.s).hasValue()].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 21 || [format.date().validate(self.s).hasValue()].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 22 || [format.datetime().validate(self.s).hasValue()].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 23 || [sets.equivalent(self.texts, self.texts) && sets.intersects(self.texts, ['a'])].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 24 || [self.?absent.orValue(self.s).startsWith('h') && self.?s.optMap(x, x == 'a').hasValue()].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 25 || [self.texts.transformMap(i, v, v).exists(k, v, v == '' || !(v in self.texts))].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"},
      {"rule": "self.probe != 26 || ['%s and so on and on'.format([self.s]) != '' && matches(self.s, '^http')].size() == 1 && sets.contains(self.zeros, self.zeros) && !(1 in self.zeros) && !('b' in (self.text + self.text + self.text).substring(0, self.burn).split(''))"}]}}}}
  - create: {"metadata": {"name": "w0-0"}, "spec": {"probe": 0, "burn": 589}}
    only: []
  - create: {"metadata": {"name": "w0-1"}, "spec": {"probe": 0, "burn": 590}}
    only: []
  - create: {"metadata": {"name": "w1-0"}, "spec": {"probe": 1, "burn": 574}}
    only: []
  - create: {"metadata": {"name": "w1-1"}, "spec": {"probe": 1, "burn": 575}}
    only: []
  - create: {"metadata": {"name": "w2-0"}, "spec": {"probe": 2, "burn": 591}}
    only: []
  - create: {"metadata": {"name": "w2-1"}, "spec": {"probe": 2, "burn": 592}}
    only: []
  - create: {"metadata": {"name": "w3-0"}, "spec": {"probe": 3, "burn": 573}}
    only: []
  - create: {"metadata": {"name": "w3-1"}, "spec": {"probe": 3, "burn": 574}}
    only: []
  - create: {"metadata": {"name": "w4-0"}, "spec": {"probe": 4, "burn": 575}}
    only: []
  - create: {"metadata": {"name": "w4-1"}, "spec": {"probe": 4, "burn": 576}}
    only: []
  - create: {"metadata": {"name": "w5-0"}, "spec": {"probe": 5, "burn": 585}}
    only: []
  - create: {"metadata": {"name": "w5-1"}, "spec": {"probe": 5, "burn": 586}}
    only: []
  - create: {"metadata": {"name": "w6-0"}, "spec": {"probe": 6, "burn": 587}}
    only: []
  - create: {"metadata": {"name": "w6-1"}, "spec": {"probe": 6, "burn": 588}}
    only: []
  - create: {"metadata": {"name": "w7-0"}, "spec": {"probe": 7, "burn": 585}}
    only: []
  - create: {"metadata": {"name": "w7-1"}, "spec": {"probe": 7, "burn": 586}}
    only: []
  - create: {"metadata": {"name": "w8-0"}, "spec": {"probe": 8, "burn": 585}}
    only: []
  - create: {"metadata": {"name": "w8-1"}, "spec": {"probe": 8, "burn": 586}}
    only: []
  - create: {"metadata": {"name": "w9-0"}, "spec": {"probe": 9, "burn": 592}}
    only: []
  - create: {"metadata": {"name": "w9-1"}, "spec": {"probe": 9, "burn": 593}}
    only: []
  - create: {"metadata": {"name": "w10-0"}, "spec": {"probe": 10, "burn": 563}}
    only: []
  - create: {"metadata": {"name": "w10-1"}, "spec": {"probe": 10, "burn": 564}}
    only: []
  - create: {"metadata": {"name": "w11-0"}, "spec": {"probe": 11, "burn": 528}}
    only: []
  - create: {"metadata": {"name": "w11-1"}, "spec": {"probe": 11, "burn": 529}}
    only: []
  - create: {"metadata": {"name": "w12-0"}, "spec": {"probe": 12, "burn": 563}}
    only: []
  - create: {"metadata": {"name": "w12-1"}, "spec": {"probe": 12, "burn": 564}}
    only: []
  - create: {"metadata": {"name": "w13-0"}, "spec": {"probe": 13, "burn": 563}}
    only: []
  - create: {"metadata": {"name": "w13-1"}, "spec": {"probe": 13, "burn": 564}}
    only: []
  - create: {"metadata": {"name": "w14-0"}, "spec": {"probe": 14, "burn": 528}}
    only: []
  - create: {"metadata": {"name": "w14-1"}, "spec": {"probe": 14, "burn": 529}}
    only: []
  - create: {"metadata": {"name": "w15-0"}, "spec": {"probe": 15, "burn": 563}}
    only: []
  - create: {"metadata": {"name": "w15-1"}, "spec": {"probe": 15, "burn": 564}}
    only: []
  - create: {"metadata": {"name": "w16-0"}, "spec": {"probe": 16, "burn": 528}}
    only: []
  - create: {"metadata": {"name": "w16-1"}, "spec": {"probe": 16, "burn": 529}}
    only: []
  - create: {"metadata": {"name": "w17-0"}, "spec": {"probe": 17, "burn": 553}}
    only: []
  - create: {"metadata": {"name": "w17-1"}, "spec": {"probe": 17, "burn": 554}}
    only: []
  - create: {"metadata": {"name": "w18-0"}, "spec": {"probe": 18, "burn": 375}}
    only: []
  - create: {"metadata": {"name": "w18-1"}, "spec": {"probe": 18, "burn": 376}}
    only: []
  - create: {"metadata": {"name": "w19-0"}, "spec": {"probe": 19, "burn": 513}}
    only: []
  - create: {"metadata": {"name": "w19-1"}, "spec": {"probe": 19, "burn": 514}}
    only: []
  - create: {"metadata": {"name": "w20-0"}, "spec": {"probe": 20, "burn": 498}}
    only: []
  - create: {"metadata": {"name": "w20-1"}, "spec": {"probe": 20, "burn": 499}}
    only: []
  - create: {"metadata": {"name": "w21-0"}, "spec": {"probe": 21, "burn": 513}}
    only: []
  - create: {"metadata": {"name": "w21-1"}, "spec": {"probe": 21, "burn": 514}}
    only: []
  - create: {"metadata": {"name": "w22-0"}, "spec": {"probe": 22, "burn": 513}}
    only: []
  - create: {"metadata": {"name": "w22-1"}, "spec": {"probe": 22, "burn": 514}}
    only: []
  - create: {"metadata": {"name": "w23-0"}, "spec": {"probe": 23, "burn": 582}}
    only: []
  - create: {"metadata": {"name": "w23-1"}, "spec": {"probe": 23, "burn": 583}}
    only: []
  - create: {"metadata": {"name": "w24-0"}, "spec": {"probe": 24, "burn": 591}}
    only: []
  - create: {"metadata": {"name": "w24-1"}, "spec": {"probe": 24, "burn": 592}}
    only: []
  - create: {"metadata": {"name": "w25-0"}, "spec": {"probe": 25, "burn": 563}}
    only: []
  - create: {"metadata": {"name": "w25-1"}, "spec": {"probe": 25, "burn": 564}}
    only: []
  - create: {"metadata": {"name": "w26-0"}, "spec": {"probe": 26, "burn": 592}}
    only: []
  - create: {"metadata": {"name": "w26-1"}, "spec": {"probe": 26, "burn": 593}}
    only: []

- name: probe-rules-across
  steps:
  - crd: {version: {subresources: {status: {}, scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}}}, schema: {type: object, x-kubernetes-validations: [{rule: "self.metadata.name.startsWith('w')"}, {rule: "!has(self.status) || self.status.size <= self.spec.size", fieldPath: .status.size}, {rule: "!has(self.metadata.generateName)", message: generated}], properties: {spec: {type: object, default: {}, properties: {size: {type: integer, default: 1, maximum: 9, x-kubernetes-validations: [{rule: "self != 5"}, {rule: "self - oldSelf < 3"}]}}}, status: {type: object, default: {}, properties: {size: {type: integer, default: 0}, selector: {type: string}}}}}}
  - create: {}
  - create: {metadata: {name: x}}
  - patch: $W/w/scale
    body: {spec: {replicas: 5}}
  - patch: $W/w/scale
    body: {spec: {replicas: 10}}
  - patch: $W/w/scale
    body: {spec: {replicas: 3}}
  - patch: $W/w/status
    body: {status: {size: 4}, spec: {size: 4}}
  - patch: $W/w/status
    body: {status: {size: 3}}
  - patch: $W/w/scale
    body: {spec: {replicas: 0}}
  - patch: $W/w
    body: {spec: null, status: null}
  - patch: $W/w
    body: {metadata: {generateName: w}}
  - patch: $W/w
    body: {metadata: {labels: {"a b": c}}, spec: {size: 5}}
  - create: {metadata: {name: W_}, spec: {size: 5}}
  - create: {metadata: {name: null}, spec: {size: 5}}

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

- name: probe-rule-reports
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, x-kubernetes-validations: [{rule: "!has(self.f) || self.f > 1.5", message: f}, {rule: "!has(self.t) || self.t + duration('1h') > timestamp('2020-01-01T00:00:00Z')", message: t}, {rule: "has(self.once) || !has(oldSelf.once)", message: once}, {rule: "!has(self.m) || self.m.all(k, k.matches('^[a-z]+$'))", message: m}, {rule: "[has(self.a), has(self.b)].filter(x, x).size() <= 1", message: one}, {rule: "!has(self.p) || (type(self.p) == int ? self.p > 0 : self.p.endsWith('%'))", message: p}, {rule: "!has(self.l) || self.l.all(x, self.l.exists_one(z, x.name == z.name))", message: l}, {rule: "self.?a.orValue('') != 'no'", messageExpression: "'a is %s and f is %.1f'.format([self.a, self.?f.orValue(0.0)])"}], properties: {f: {type: number}, t: {type: string, format: date-time}, once: {type: string, nullable: true}, a: {type: string, maxLength: 9}, b: {type: string}, p: {x-kubernetes-int-or-string: true, maxLength: 5}, m: {type: object, maxProperties: 4, additionalProperties: {type: string, maxLength: 3}}, e: {type: string, enum: [a, b], x-kubernetes-validations: [{rule: self == oldSelf}]}, raw: {type: object, x-kubernetes-preserve-unknown-fields: true, x-kubernetes-validations: [{rule: self == oldSelf, message: raw}]}, l: {type: array, maxItems: 9, items: {type: object, properties: {name: {type: string, maxLength: 9}}}}}}}}}
  - create: {spec: {f: 2, once: x, e: a, raw: {a: 1}}}
  - patch: $W/w
    body: {spec: {f: 1, t: "2019-01-01T00:00:00+02:00", a: "no", b: x, p: "1", m: {A: b}, l: [{name: a}, {name: a}]}}
  - patch: $W/w
    body: {spec: {l: [{}]}}
  - patch: $W/w
    body: {spec: {raw: {a: 2}}}
  - patch: $W/w
    body: {spec: {raw: {b: 2}}}
  - patch: $W/w
    type: json
    body: [{op: add, path: /spec/once, value: null}]
  - patch: $W/w
    body: {spec: {e: c}}
  - patch: $W/w
    body: {spec: {e: null}}
  - patch: $W/w
    body: {spec: null}
