# Formats, junctors, ratcheting, embedded resources, defaults and structure.

- name: schemas-format-edges
  steps:
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              date: {type: array, items: {type: string, format: date}}
              date-time: {type: array, items: {type: string, format: date-time}}
              duration: {type: array, items: {type: string, format: duration}}
              ipv4: {type: array, items: {type: string, format: ipv4}}
              ipv6: {type: array, items: {type: string, format: ipv6}}
              cidr: {type: array, items: {type: string, format: cidr}}
              mac: {type: array, items: {type: string, format: mac}}
              hostname: {type: array, items: {type: string, format: hostname}}
              uri: {type: array, items: {type: string, format: uri}}
              email: {type: array, items: {type: string, format: email}}
              uuid: {type: array, items: {type: string, format: uuid}}
              byte: {type: array, items: {type: string, format: byte}}
              creditcard: {type: array, items: {type: string, format: creditcard}}
              ssn: {type: array, items: {type: string, format: ssn}}
              hexcolor: {type: array, items: {type: string, format: hexcolor}}
              rgbcolor: {type: array, items: {type: string, format: rgbcolor}}
              isbn: {type: array, items: {type: string, format: isbn}}
              uu-id: {type: array, items: {type: string, format: uu-id}}
  - create: {metadata: {name: w1}, spec: {date: ["0000-01-01", "2021-02-30", "20210304", " 2021-03-04", "+021-03-04"]}}
    only: [spec]
  - create: {metadata: {name: w2}, spec: {date-time: ["2021-03-04T05:06:07,5Z", "2021-03-04T05:06:07x5Z", "2021-03-04T05:06:07.Z", "2021-03-04T05:06:07+99:99", "2021-03-04T05:06:07Ztail", "2021-03-04T05:06:07123Z", "2021-03-04T05:06Z", "2021-03-04T05:60:07Z", "2021-03-04T05:06:07Z\n", "", "2021-03-04T5:06:07Z", "2021-03-04T05:06:07.123456789012-00:00"]}}
    only: [spec]
  - create: {metadata: {name: w3}, spec: {duration: ["0", "", "1.5h", "-3d", "P1D", "PT5M", "5 Minutes", "1y", "1y2d", "about 3 hrs", "3 hr", "5 µs", "1 secx", "99999999999999999999d", "3 wk", "1mo", "2 nanos"]}}
    only: [spec]
  - create: {metadata: {name: w4}, spec: {ipv4: ["1.2.3", "1.2.3.4.5", "0001.2.3.4", "1.2.3.4 ", "::1.2.3.04", "0x1.2.3.4", ""]}}
    only: [spec]
  - create: {metadata: {name: w5}, spec: {ipv6: ["::", "::00001", "::1.2.3.04", "[::1]", "1:2:3:4:5:6:7::", "1:2:3:4:5:6:7:8:9"]}}
    only: [spec]
  - create: {metadata: {name: w6}, spec: {cidr: ["010.0.0.0/8", "10.0.0.0/08", "::/129", "::00001/64", "10.0.0.0/"]}}
    only: [spec]
  - create: {metadata: {name: w7}, spec: {mac: ["02:00:5e:10:00:00:00:01", "02:00-5e:10:00:01", "2:0:5e:10:0:1", ""]}}
    only: [spec]
  - create: {metadata: {name: w8}, spec: {hostname: ["a", "a-b", "ab-c", "a-", "my-host", "my-host.example", "a.b", "a.b1", "1.2.3.4", "a.com.", "a..com", "a-.com", "a+b.com", "münchen.de", "☃.net", "", "*.example.com", "a--b.com", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "123", "a.日本"]}}
    only: [spec]
  - create: {metadata: {name: w9}, spec: {uri: ["*", "//host/path", "http://a b/", "http://host:port/", "http://a:1:2/", "mailto:a@b", "http://[::1]/", "http://[x]/", "http://[1.2.3.4]/", "/a b", "/%zz", "a:", "http://", "http://h/#f", "?q", "postgres://a:1,b:2/db"]}}
    only: [spec]
  - create: {metadata: {name: w10}, spec: {email: ["a@b", "<a@b>", "a b@c", "\"a b\"@c", "a@b, c@d", "ü@ü.de", "a@[1.2.3.4]", "a.@b", ""]}}
    only: [spec]
  - create: {metadata: {name: w11}, spec: {uuid: ["0a1b2c3d0a1b-1111-02220123456789ab", "{0a1b2c3d-0a1b-1111-0222-0123456789ab}", "urn:uuid:0a1b2c3d-0a1b-1111-0222-0123456789ab", "0a1b2c3d--0a1b-1111-0222-0123456789ab"]}}
    only: [spec]
  - create: {metadata: {name: w12}, spec: {byte: ["QQ==", "QQ=", "QUI=", "Q===", "QUJD\n", "QU\nJD", "====", "QR=="]}}
    only: [spec]
  - create: {metadata: {name: w13}, spec: {creditcard: ["4222222222222", "378282246310005", "30569309025904", "6011111111111117", "3530111333300000", "5555555555554444", "2223003122003222", "x4111x1111x1111x1111"]}}
    only: [spec]
  - create: {metadata: {name: w14}, spec: {ssn: ["000-12 3456", "000-123456", "000.12.3456"]}}
    only: [spec]
  - create: {metadata: {name: w15}, spec: {hexcolor: ["#abcd", "##abc", "ABCDEF"]}}
    only: [spec]
  - create: {metadata: {name: w16}, spec: {rgbcolor: ["rgb(01,2,3)", "rgb(1,2)", "rgb(+1,2,3)", " rgb(1,2,3)", "rgb(100%,0,0)"]}}
    only: [spec]
  - create: {metadata: {name: w17}, spec: {isbn: ["1 234 56789 X", "--9781234567897"]}}
    only: [spec]
  - create: {metadata: {name: w18}, spec: {uu-id: ["x"]}}
    only: [spec]

- name: schemas-format-and-type
  steps:
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              text: {type: array, items: {type: string, format: date}}
              odd: {type: array, items: {type: string, format: int32}}
              whole: {type: array, items: {type: integer, format: date}}
              small: {type: array, items: {type: integer, format: int32}}
              real: {type: array, items: {type: number, format: double}}
              flag: {type: array, items: {type: boolean, format: date}}
              box: {type: array, items: {type: object, format: date}}
              list: {type: array, items: {type: array, format: date, items: {type: string}}}
              either: {type: array, items: {x-kubernetes-int-or-string: true, format: date}}
              free: {type: array, items: {x-kubernetes-preserve-unknown-fields: true, format: date}}
              nested: {type: array, items: {x-kubernetes-preserve-unknown-fields: true, allOf: [{format: date}]}}
  - create: {metadata: {name: w1}, spec: {text: [1, 1.5, x, true, [], {}, null]}}
    only: [spec]
  - create: {metadata: {name: w2}, spec: {odd: [1, 1.5, x, true, [], {}, null]}}
    only: [spec]
  - create: {metadata: {name: w3}, spec: {whole: [1, 1.5, x, true, [], {}, null]}}
    only: [spec]
  - create: {metadata: {name: w4}, spec: {small: [1, 1.5, x, true, [], {}, null]}}
    only: [spec]
  - create: {metadata: {name: w5}, spec: {real: [1, 1.5, x, true, [], {}, null]}}
    only: [spec]
  - create: {metadata: {name: w6}, spec: {flag: [1, 1.5, x, true, [], {}, null]}}
    only: [spec]
  - create: {metadata: {name: w7}, spec: {box: [1, 1.5, x, true, [], {}, null]}}
    only: [spec]
  - create: {metadata: {name: w8}, spec: {list: [1, 1.5, x, true, [], {}, null]}}
    only: [spec]
  - create: {metadata: {name: w9}, spec: {either: [1, 1.5, x, true, [], {}, null]}}
    only: [spec]
  - create: {metadata: {name: w10}, spec: {free: [1, 1.5, x, true, [], {}, null]}}
    only: [spec]
  - create: {metadata: {name: w11}, spec: {nested: [1, 1.5, x, true, [], {}, null]}}
    only: [spec]
  - create: {metadata: {name: w12}, spec: {text: [[]]}}
    only: [spec]

- name: schemas-number-edges
  steps:
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              top: {type: integer, maximum: 9223372036854775807}
              bottom: {type: integer, minimum: -9223372036854775808}
              whole: {type: array, items: {type: integer}}
              big: {type: number, maximum: 10000000, minimum: 0.00001}
              third: {type: array, items: {type: number, multipleOf: 0.01}}
              zero: {type: array, items: {type: number, multipleOf: 0}}
              neg: {type: array, items: {type: number, multipleOf: -2}}
              frac: {type: array, items: {type: integer, multipleOf: 2.5, maximum: 7.5, exclusiveMaximum: true}}
              both: {type: integer, minimum: 5, maximum: 1, multipleOf: 2}
  - create: {metadata: {name: w1}, spec: {top: 1}}
    only: [spec]
  - create: {metadata: {name: w2}, spec: {bottom: 1}}
    only: [spec]
  - post: $W
    raw: '{"apiVersion":"$GROUP/v1","kind":"Widget","metadata":{"name":"w3"},"spec":{"whole":[1.0000000001,-1.0000000001,0.9999999999,1e15,1e16,9007199254740991.0,9007199254740992.0,1e-12,5000000000.5]}}'
    only: [spec]
  - create: {metadata: {name: w4}, spec: {big: 10000000.5}}
    only: [spec]
  - create: {metadata: {name: w5}, spec: {big: 10000001}}
    only: [spec]
  - create: {metadata: {name: w6}, spec: {big: 0.000001}}
    only: [spec]
  - create: {metadata: {name: w7}, spec: {third: [0.07, 0.29, 0.57, 1.15, -0.07, -0.29, 19.99, 0.001]}}
    only: [spec]
  - create: {metadata: {name: w8}, spec: {zero: [1, 1.5], neg: [2, 1.5]}}
    only: [spec]
  - create: {metadata: {name: w9}, spec: {frac: [4, 5, 7]}}
    only: [spec]
  - create: {metadata: {name: w10}, spec: {both: 3}}
    only: [spec]

- name: schemas-enum-conversions
  steps:
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              whole: {type: array, items: {type: number, enum: [1, 2.5]}}
              word: {type: array, items: {x-kubernetes-int-or-string: true, enum: [A, 7]}}
              maybe: {type: array, items: {type: string, nullable: true, enum: [a, null]}}
              flag: {type: array, items: {type: boolean, enum: [true]}}
              mixed: {type: string, enum: [a], minLength: 3, pattern: ^x, format: date}
              box: {type: array, items: {type: object, x-kubernetes-preserve-unknown-fields: true, enum: [{a: 1}]}}
  - create: {metadata: {name: w1}, spec: {whole: [1.5, 2, 0.5]}}
    only: [spec]
  - create: {metadata: {name: w2}, spec: {word: [65, 66, '7', 7.5]}}
    only: [spec]
  - create: {metadata: {name: w3}, spec: {maybe: [null]}}
    only: [spec]
  - create: {metadata: {name: w4}, spec: {flag: [false, 1, 'true']}}
    only: [spec]
  - create: {metadata: {name: w5}, spec: {mixed: b}}
    only: [spec]
  - create: {metadata: {name: w6}, spec: {mixed: 3}}
    only: [spec]
  - post: $W
    raw: '{"apiVersion":"$GROUP/v1","kind":"Widget","metadata":{"name":"w7"},"spec":{"box":[{"a":1.0}]}}'
    only: [spec]

- name: schemas-several-faults
  steps:
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              box: {type: object, minProperties: 3, required: [c], properties: {a: {type: string}, b: {type: string}, c: {type: string}}}
              map: {type: object, maxProperties: 1, required: [c], additionalProperties: {type: string}}
              list: {type: array, maxItems: 1, items: {type: string}}
              text: {type: string, maxLength: 1, pattern: ^x}
              shut: {type: object, additionalProperties: false}
              other: {type: string, minimum: 5, minItems: 2, required: [a]}
              twice: {type: string, minLength: 2, allOf: [{minLength: 2}, {minLength: 2}, {maxLength: 5}]}
  - create: {metadata: {name: w1}, spec: {box: {a: 1}}}
    only: [spec]
  - create: {metadata: {name: w2}, spec: {map: {a: 1, b: x}}}
    only: [spec]
  - create: {metadata: {name: w3}, spec: {list: [1, x]}}
    only: [spec]
  - create: {metadata: {name: w4}, spec: {text: yy}}
    only: [spec]
  - create: {metadata: {name: w5}, spec: {shut: {a: 1, b: {c: 1}}}}
    only: [spec]
  - create: {metadata: {name: w6}, spec: {other: 1}}
    only: [spec]
  - create: {metadata: {name: w7}, spec: {other: [{a: 1}]}}
    only: [spec]
  - create: {metadata: {name: w8}, spec: {other: {}}}
    only: [spec]
  - create: {metadata: {name: w9}, spec: {twice: a}}
    only: [spec]
  - create: {metadata: {name: w10}, spec: {map: {c: x, '': 1}}}
    only: [spec]

- name: schemas-best-branch
  steps:
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              more: {type: object, properties: {a: {type: string}, b: {type: integer}, c: {type: array, items: {type: string}}, d: {type: boolean, nullable: true}}, oneOf: [{required: [x]}, {required: [z], properties: {a: {}}}]}
              kinds: {type: object, properties: {a: {type: string}, b: {type: integer}, c: {type: array, items: {type: string}}, d: {type: boolean, nullable: true}}, anyOf: [{required: [x], properties: {a: {}}}, {required: [z], properties: {b: {}}}]}
              list: {type: object, properties: {a: {type: string}, b: {type: integer}, c: {type: array, items: {type: string}}, d: {type: boolean, nullable: true}}, anyOf: [{required: [x], properties: {b: {}}}, {required: [z], properties: {c: {}}}]}
              list2: {type: object, properties: {a: {type: string}, b: {type: integer}, c: {type: array, items: {type: string}}, d: {type: boolean, nullable: true}}, anyOf: [{required: [x], properties: {c: {}}}, {required: [z], properties: {b: {}}}]}
              fails: {type: object, properties: {a: {type: string}, b: {type: integer}, c: {type: array, items: {type: string}}, d: {type: boolean, nullable: true}}, anyOf: [{properties: {b: {maximum: 0}}}, {required: [z], properties: {b: {}}}]}
              text: {type: object, properties: {a: {type: string}, b: {type: integer}, c: {type: array, items: {type: string}}, d: {type: boolean, nullable: true}}, anyOf: [{properties: {a: {maxLength: 0}}}, {required: [z], properties: {a: {}}}]}
              enums: {type: object, properties: {a: {type: string}, b: {type: integer}, c: {type: array, items: {type: string}}, d: {type: boolean, nullable: true}}, oneOf: [{properties: {a: {enum: [p]}}}, {required: [z], properties: {a: {enum: [x]}}}]}
              deep: {type: object, properties: {a: {type: string}, b: {type: integer}, c: {type: array, items: {type: string}}, d: {type: boolean, nullable: true}}, oneOf: [{required: [x]}, {allOf: [{required: [z]}]}]}
              deep2: {type: object, properties: {a: {type: string}, b: {type: integer}, c: {type: array, items: {type: string}}, d: {type: boolean, nullable: true}}, oneOf: [{required: [x]}, {anyOf: [{required: [z]}, {required: [q]}]}]}
              negated: {type: object, properties: {a: {type: string}, b: {type: integer}, c: {type: array, items: {type: string}}, d: {type: boolean, nullable: true}}, oneOf: [{required: [x]}, {not: {required: [a]}}]}
              nulls: {type: object, properties: {a: {type: string}, b: {type: integer}, c: {type: array, items: {type: string}}, d: {type: boolean, nullable: true}}, anyOf: [{required: [x]}, {required: [z], properties: {d: {enum: [true]}}}]}
              nulls2: {type: object, properties: {a: {type: string}, b: {type: integer}, c: {type: array, items: {type: string}}, d: {type: boolean, nullable: true}}, anyOf: [{required: [x]}, {required: [z], properties: {d: {}}}]}
              formats: {type: string, anyOf: [{maxLength: 0}, {format: ipv4}, {format: ipv6}]}
              maybe: {type: string, nullable: true, not: {}}
  - create: {metadata: {name: w1}, spec: {more: {a: x, b: 1, c: [], d: null}}}
    only: [spec]
  - create: {metadata: {name: w2}, spec: {kinds: {a: x, b: 1, c: [], d: null}}}
    only: [spec]
  - create: {metadata: {name: w3}, spec: {list: {a: x, b: 1, c: [], d: null}}}
    only: [spec]
  - create: {metadata: {name: w4}, spec: {list2: {a: x, b: 1, c: [], d: null}}}
    only: [spec]
  - create: {metadata: {name: w5}, spec: {fails: {a: x, b: 1, c: [], d: null}}}
    only: [spec]
  - create: {metadata: {name: w6}, spec: {text: {a: x, b: 1, c: [], d: null}}}
    only: [spec]
  - create: {metadata: {name: w7}, spec: {enums: {a: x, b: 1, c: [], d: null}}}
    only: [spec]
  - create: {metadata: {name: w8}, spec: {deep: {a: x, b: 1, c: [], d: null}}}
    only: [spec]
  - create: {metadata: {name: w9}, spec: {deep2: {a: x, b: 1, c: [], d: null}}}
    only: [spec]
  - create: {metadata: {name: w10}, spec: {negated: {a: x, b: 1, c: [], d: null}}}
    only: [spec]
  - create: {metadata: {name: w11}, spec: {nulls: {a: x, b: 1, c: [], d: null}}}
    only: [spec]
  - create: {metadata: {name: w12}, spec: {nulls2: {a: x, b: 1, c: [], d: null}}}
    only: [spec]
  - create: {metadata: {name: w13}, spec: {formats: x}}
    only: [spec]
  - create: {metadata: {name: w14}, spec: {formats: 1}}
    only: [spec]
  - create: {metadata: {name: w15}, spec: {maybe: null}}
    only: [spec]

- name: schemas-root-keywords
  steps:
  - crd: {schema: {type: object, maxProperties: 4, required: [spec], oneOf: [{required: [a]}, {required: [b]}], properties: {spec: {type: object}, a: {type: string}, b: {type: string}, kind: {type: string, enum: [Other]}}}}
  - create: {}
  - create: {spec: {}, a: x, b: x}

- name: schemas-list-edges
  steps:
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              keyed: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {type: object, required: [k], properties: {k: {x-kubernetes-int-or-string: true}, v: {type: integer}}}}
              two: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k, v], items: {type: object, required: [k, v], properties: {k: {x-kubernetes-int-or-string: true}, v: {type: integer}}}}
              nums: {type: array, x-kubernetes-list-type: set, items: {type: number}}
              free: {type: array, x-kubernetes-list-type: set, items: {x-kubernetes-preserve-unknown-fields: true}}
              byName: {type: object, additionalProperties: {type: array, x-kubernetes-list-type: set, items: {type: string}}}
  - create: {metadata: {name: w1}, spec: {keyed: [{k: 1}, {k: '1'}]}}
    only: [spec]
  - create: {metadata: {name: w2}, spec: {keyed: [x, {k: 1}, {k: 1}, 2]}}
    only: [spec]
  - create: {metadata: {name: w3}, spec: {keyed: [null, null]}}
    only: [spec]
  - create: {metadata: {name: w4}, spec: {keyed: [{k: a}, {k: a}, {k: a}]}}
    only: [spec]
  - create: {metadata: {name: w5}, spec: {two: [{k: a}, {k: a}, null, {}]}}
    only: [spec]
  - create: {metadata: {name: w6}, spec: {two: [{k: a, v: 1}, {k: a, v: 1}, {k: a, v: 1}]}}
    only: [spec]
  - create: {metadata: {name: w7}, spec: {free: [{a: 1}, '{"a":1}', {a: 1}, null, null]}}
    only: [spec]
  - create: {metadata: {name: w8}, spec: {byName: {a.b: [x, x]}}}
    only: [spec]
  - create: {metadata: {name: w9}, spec: {keyed: [{k: [1]}, {k: [1]}]}}
    only: [spec]
  - post: $W
    raw: '{"apiVersion":"$GROUP/v1","kind":"Widget","metadata":{"name":"w10"},"spec":{"nums":[1,1.0]}}'
    only: [spec]

- name: schemas-embedded-edges
  steps:
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              o: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              typed: {type: object, x-kubernetes-embedded-resource: true, properties: {kind: {type: string}, metadata: {type: object, properties: {name: {type: string, maxLength: 2}, labels: {type: object, default: {a: b}, additionalProperties: {type: string}}}}}}
  - create: {metadata: {name: w1}, spec: {o: {apiVersion: '', kind: ''}}}
    only: [spec]
  - create: {metadata: {name: w2}, spec: {o: {apiVersion: null, kind: A}}}
    only: [spec]
  - create: {metadata: {name: w3}, spec: {o: {apiVersion: v1, kind: A, metadata: null}}}
    only: [spec]
  - create: {metadata: {name: w4}, spec: {o: {apiVersion: v1, kind: A, metadata: x}}}
    only: [spec]
  - create: {metadata: {name: w5}, spec: {o: x}}
    only: [spec]
  - create: {metadata: {name: w6}, spec: {o: [{}]}}
    only: [spec]
  - create: {metadata: {name: w7}, spec: {o: {apiVersion: v1, kind: A, metadata: {generateName: a/, generation: -1, finalizers: [a b], ownerReferences: [{x: 1}]}}}}
    only: [spec]
  - create: {metadata: {name: w8}, spec: {o: {apiVersion: v1, kind: A, metadata: {creationTimestamp: '2020-01-02T03:04:05+01:00', generation: 0, uid: u, managedFields: [{}]}}}}
    only: [spec]
  - create: {metadata: {name: w9}, spec: {o: {apiVersion: v1, kind: A, metadata: {creationTimestamp: '2020-01-02T03:04:05.5+01:00', generation: 0, name: '', deletionGracePeriodSeconds: 0}}}}
    only: [spec]
  - create: {metadata: {name: w10}, spec: {typed: {apiVersion: v1, kind: null}}}
    only: [spec]
  - create: {metadata: {name: w11}, spec: {typed: {apiVersion: v1, kind: A, metadata: null}}}
    only: [spec]
  - create: {metadata: {name: w12}, spec: {typed: {apiVersion: v1, kind: A, metadata: {name: abc}}}}
    only: [spec]
  - create: {metadata: {name: w13}, spec: {typed: {apiVersion: v1, kind: A, metadata: {annotations: {a: null}}}}}
    only: [spec]
  - create: {metadata: {name: w14}, spec: {typed: {apiVersion: v1, kind: A, metadata: {labels: {a: null, b: c}}}}}
    only: [spec]
  - create: {metadata: {name: w15}, spec: {o: {apiVersion: /, kind: A-1}}}
    only: [spec]

- name: schemas-embedded-later
  steps:
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              o: {type: object, x-kubernetes-preserve-unknown-fields: true}
              note: {type: string}
  - create: {metadata: {name: w}, spec: {o: {apiVersion: v1, kind: 5, metadata: {name: a, labels: text, junk: 1}}}}
    only: [spec]
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              o: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              note: {type: string}
  - get: $W/w
    only: [spec]
  - patch: $W/w
    body: {spec: {note: x}}
    only: [spec, status]
  - patch: $W/w
    body: {spec: {o: {kind: A}}}
    only: [spec, status]

- name: schemas-status-edges
  steps:
  - crd: {schema: {type: object, properties: {status: {type: object, required: [a], oneOf: [{required: [a]}], properties: {a: {type: integer, minimum: 1}, o: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}, s: {type: array, x-kubernetes-list-type: set, items: {type: string}}}}}}, version: {subresources: {status: {}}}}
  - create: {}
    only: [spec]
  - patch: $W/w/status
    body: {status: {}}
    only: [spec, status]
  - patch: $W/w/status
    body: {status: {a: 0}}
    only: [spec, status]
  - patch: $W/w/status
    body: {status: x}
    only: [spec, status]
  - patch: $W/w/status
    body: {status: {a: 1, s: [x, x]}}
    only: [spec, status]
  - patch: $W/w/status
    body: {status: {a: 1, o: {}}}
    only: [spec, status]
  - patch: $W/w
    body: {metadata: {labels: {a: b}}}
    only: [spec, status]

- name: schemas-ratchet-edges
  steps:
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              free: {type: object, x-kubernetes-preserve-unknown-fields: true}
              loose: {type: object, additionalProperties: true}
              note: {type: string}
  - create: {metadata: {name: w}, spec: {free: {a: 1}, loose: {a: 1}}}
    only: [spec]
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              free: {type: object, x-kubernetes-preserve-unknown-fields: true, required: [z]}
              loose: {type: object, additionalProperties: true, required: [z]}
              note: {type: string}
  - patch: $W/w
    body: {spec: {note: x}}
    only: [spec, status]

- name: schemas-ratchet-order
  steps:
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              keyed: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {type: object, required: [k], properties: {k: {x-kubernetes-int-or-string: true}, v: {type: integer}}}}
              set: {type: array, x-kubernetes-list-type: set, items: {type: integer}}
              free: {type: array, items: {type: object, x-kubernetes-preserve-unknown-fields: true}}
              empty: {type: object, x-kubernetes-preserve-unknown-fields: true}
              nul: {type: string, nullable: true}
              note: {type: string}
  - create: {metadata: {name: w}, spec: {keyed: [{k: a}, {k: b}], set: [1, 2], free: [{a: 1}], empty: {}, nul: null}}
    only: [spec]
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              keyed: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {type: object, required: [k], properties: {k: {x-kubernetes-int-or-string: true}, v: {type: integer}}}, maxItems: 1}
              set: {type: array, x-kubernetes-list-type: set, items: {type: integer, maximum: 0}}
              free: {type: array, items: {type: object, x-kubernetes-preserve-unknown-fields: true, required: [z]}}
              empty: {type: object, x-kubernetes-preserve-unknown-fields: true, required: [z]}
              nul: {type: string, nullable: true, enum: [a]}
              note: {type: string}
  - patch: $W/w
    body: {spec: {note: x}}
    only: [spec, status]
  - patch: $W/w
    body: {spec: {keyed: [{k: b}, {k: a}]}}
    only: [spec, status]
  - patch: $W/w
    body: {spec: {set: [2, 1]}}
    only: [spec, status]
  - patch: $W/w
    body: {spec: {keyed: [{k: b}, {k: a, v: 1}]}}
    only: [spec, status]
  - patch: $W/w
    body: {spec: {keyed: [{k: b}, {k: b}]}}
    only: [spec, status]

- name: schemas-ratchet-root
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object}}}}
  - create: {metadata: {name: w}, spec: {}}
    only: [spec]
  - crd: {schema: {type: object, required: [z], properties: {spec: {type: object}}}}
  - patch: $W/w
    body: {}
    only: [spec, status]
  - patch: $W/w
    body: {metadata: {labels: {a: b}}}
    only: [spec, status]
  - crd: {schema: {type: object, properties: {spec: {type: object}, metadata: {type: object, properties: {name: {type: string, minLength: 3}}}}}}
  - patch: $W/w
    body: {metadata: {labels: {a: c}}}
    only: [spec, status]

- name: schemas-prune-edges
  steps:
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              text: {type: string}
              loose: {type: object, additionalProperties: true}
              both: {type: object, x-kubernetes-preserve-unknown-fields: true, additionalProperties: {type: object}}
              deep: {type: array, x-kubernetes-preserve-unknown-fields: true, items: {type: array, items: {type: object, properties: {a: {type: object}}}}}
              either: {x-kubernetes-int-or-string: true}
              hole: {type: array, items: {type: string, nullable: true, default: x}}
  - create: {metadata: {name: w1}, spec: {text: {a: 1}}}
    only: [spec]
  - create: {metadata: {name: w2}, spec: {loose: {a: [{b: 1}], c: null}}}
    only: [spec]
  - create: {metadata: {name: w3}, spec: {both: {a: {b: 1}}}}
    only: [spec]
  - create: {metadata: {name: w4}, spec: {deep: [[{a: {b: 1}, c: 1}], [{a: null}]]}}
    only: [spec]
  - create: {metadata: {name: w5}, spec: {either: {a: 1}}}
    only: [spec]
  - create: {metadata: {name: w6}, spec: {junk: null, hole: [null]}}
    only: [spec]

- name: schemas-default-checks
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, additionalProperties: {type: integer, default: x}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, additionalProperties: {type: object, properties: {a: {type: integer, default: x}}}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: array, x-kubernetes-list-type: set, items: {type: string}, default: [a, a]}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, default: {a: null}, properties: {a: {type: string}}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: string, default: null}}}}
  - crd: {schema: {type: object, properties: {spec: {type: string, format: date, default: x}}}}
  - crd: {schema: {type: object, properties: {spec: {type: string, default: x, anyOf: [{minLength: 2}]}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, default: {b: 1, a: 1}, properties: {a: {type: string}}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, default: {kind: x}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, additionalProperties: false, default: {a: 1}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, additionalProperties: {type: string}, default: {a: 1}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true, default: {apiVersion: v1, kind: 5}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true, default: {apiVersion: v1, kind: A, metadata: {junk: 1}}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true, default: {apiVersion: v1, kind: A, metadata: {name: a/b}}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, x-kubernetes-embedded-resource: true, properties: {kind: {type: string, default: a b}}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, x-kubernetes-embedded-resource: true, properties: {metadata: {type: object, default: {labels: x}}}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, x-kubernetes-embedded-resource: true, properties: {metadata: {type: object, properties: {name: {type: string, default: a/b}}}}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, x-kubernetes-embedded-resource: true, properties: {metadata: {type: object, properties: {labels: {type: object, additionalProperties: {type: string, default: x}}}}}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, x-kubernetes-embedded-resource: true, properties: {metadata: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}}}}}}
  - crd: {schema: {type: object, default: {}}}
  - crd: {schema: {type: object, properties: {kind: {type: string, default: Widget}}}}
  - crd: {schema: {type: object, properties: {metadata: {type: object, default: {}}}}}

- name: schemas-default-in-metadata
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, x-kubernetes-embedded-resource: true, properties: {kind: {type: string, default: A}, apiVersion: {type: string, default: v1}, metadata: {type: object, default: {name: a, junk: 1}}}}}}}
  - create: {metadata: {name: w}, spec: {}}
    only: [spec]
  - get: $W/w
    only: [spec]
  - crd: {schema: {type: object, properties: {spec: {type: object, additionalProperties: {type: object, properties: {a: {type: object, default: {junk: 1}}}}}}}}
  - create: {metadata: {name: w2}, spec: {k: {}}}
    only: [spec]

- name: schemas-structure-edges
  steps:
  - crd: {schema: {type: object, properties: {metadata: {type: object, description: d}}}}
  - crd: {schema: {type: object, properties: {metadata: {type: object, example: {}}}}}
  - crd: {schema: {type: object, properties: {metadata: {type: object, x-kubernetes-preserve-unknown-fields: true}}}}
  - crd: {schema: {type: object, properties: {metadata: {}}}}
  - crd: {schema: {type: object, properties: {metadata: {type: object, properties: {name: {type: integer}}}}}}
  - crd: {schema: {type: object, properties: {metadata: {type: object, x-kubernetes-validations: [{rule: 'true'}]}}}}
  - crd: {schema: {type: object, additionalProperties: true}}
  - crd: {schema: {x-kubernetes-int-or-string: true}}
  - crd: {schema: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}}
  - crd: {schema: {}}
  - crd: {schema: {type: object, properties: {spec: {type: object, additionalProperties: {type: string}}}, allOf: [{properties: {spec: {properties: {a: {minLength: 1}}}}}]}}
  - crd: {schema: {type: object, properties: {spec: {type: object, x-kubernetes-preserve-unknown-fields: true}}, allOf: [{not: {properties: {spec: {properties: {a: {}}}}}}]}}
  - crd: {schema: {type: object, $schema: x, properties: {spec: {}}}}
  - crd: {schema: {type: object, id: x, properties: {spec: {}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, anyOf: [{properties: {metadata: {}}}]}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, not: {additionalProperties: true}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, not: {additionalProperties: false}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: string, not: {pattern: '('}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: string, x-kubernetes-int-or-string: true}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, x-kubernetes-int-or-string: true, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}}}}
  - crd: {schema: {type: object, properties: {spec: {type: string, items: {type: string}, properties: {a: {type: string}}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: array, items: []}}}}
  - crd: {schema: {type: object, properties: {spec: {type: array, items: {type: string}, x-kubernetes-list-type: ''}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, x-kubernetes-map-type: ''}}}}
  - crd: {schema: {type: object, properties: {spec: {type: array, x-kubernetes-list-type: map}}}}
  - crd: {schema: {type: object, properties: {spec: {type: array, x-kubernetes-list-type: atomic, x-kubernetes-list-map-keys: [a], items: {type: string}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {type: object, nullable: true, required: [k], properties: {k: {type: string}}}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {x-kubernetes-preserve-unknown-fields: true, properties: {k: {type: object}}}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k], items: {type: object, required: [k], properties: {k: {x-kubernetes-preserve-unknown-fields: true}}}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: array, x-kubernetes-list-type: set, items: {type: object, x-kubernetes-map-type: granular}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, not: {x-kubernetes-map-type: atomic, x-kubernetes-list-map-keys: [a], x-kubernetes-embedded-resource: true}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, definitions: {}, patternProperties: {}, id: ''}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, $ref: ''}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, definitions: {a: {type: float}}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {a: null}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: string, minLength: -1, maxLength: -1}}}}
  - crd: {schema: {type: object, properties: {spec: {x-kubernetes-int-or-string: true, anyOf: [{type: integer, description: d}, {type: string}]}}}}
  - crd: {schema: {type: object, properties: {spec: {x-kubernetes-int-or-string: true, allOf: [{maxLength: 3, anyOf: [{type: integer}, {type: string}]}]}}}}
  - crd: {schema: {type: object, properties: {spec: {x-kubernetes-int-or-string: true, allOf: [{maxLength: 3}, {anyOf: [{type: integer}, {type: string}]}]}}}}
  - crd: {schema: {type: object, properties: {spec: {x-kubernetes-int-or-string: true, allOf: [{title: t, anyOf: [{type: integer}, {type: string}]}]}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, x-kubernetes-preserve-unknown-fields: false, properties: {a: {}}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, not: {x-kubernetes-preserve-unknown-fields: false}, properties: {a: {}}}}}}
  - crd: {schema: {type: object, properties: {spec: {type: object, uniqueItems: true, properties: {a: {type: string, default: 1}}}}}}

- name: schemas-unknown-field-order
  steps:
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              a: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
              z: {type: object}
              m: {type: object, additionalProperties: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}}
  - create: {zz: 1, metadata: {zz: 1, aa: 1, ownerReferences: [{x: 1}]}, spec: {a: {apiVersion: v1, kind: A, metadata: {x: 1}}, z: {x: 1}, m: {k: {apiVersion: v1, kind: A, metadata: {x: 1}}}, 'q"r': 1, '': 1}}
    post: $W?fieldValidation=Strict

- name: schemas-fraction-spellings
  steps:
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              a: {type: number, maximum: 1}
              l: {type: array, items: {type: number, maximum: 1}}
              note: {type: string}
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              a: {type: number}
              l: {type: array, items: {type: number}}
              note: {type: string}
  - create: {metadata: {name: w}, spec: {a: 3, l: [3]}}
    only: [spec]
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              a: {type: number, maximum: 1}
              l: {type: array, items: {type: number, maximum: 1}}
              note: {type: string}
  - patch: $W/w
    raw: '{"spec":{"a":3.0}}'
    only: [spec]
  - patch: $W/w
    raw: '{"spec":{"l":[3.0]}}'
    only: [spec]

- name: schemas-int-or-string-edges
  steps:
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              a: {type: array, items: {x-kubernetes-int-or-string: true, type: string}}
              b: {type: array, items: {x-kubernetes-int-or-string: true, nullable: true}}
              c: {type: array, items: {x-kubernetes-int-or-string: true, enum: [1, a], maxLength: 0, maximum: 0}}
              d: {type: array, items: {x-kubernetes-int-or-string: true, allOf: [{anyOf: [{type: integer}, {type: string}]}]}}
              e: {type: array, items: {x-kubernetes-int-or-string: true, format: int-or-string}}
  - create: {metadata: {name: w1}, spec: {a: [1, a, null, true]}}
    only: [spec]
  - create: {metadata: {name: w2}, spec: {b: [1, a, null, true]}}
    only: [spec]
  - create: {metadata: {name: w3}, spec: {c: [1, a, null, true]}}
    only: [spec]
  - create: {metadata: {name: w4}, spec: {d: [1, a, null, true]}}
    only: [spec]
  - create: {metadata: {name: w5}, spec: {e: [1, a, null, true]}}
    only: [spec]
  - post: $W
    raw: '{"apiVersion":"$GROUP/v1","kind":"Widget","metadata":{"name":"w6"},"spec":{"a":[2.0]}}'
    only: [spec]

- name: schemas-free-values
  steps:
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              a: {type: array, items: {x-kubernetes-preserve-unknown-fields: true, required: [x], minLength: 2, minimum: 2, minItems: 2, properties: {p: {type: string, default: d}}, items: {type: integer}}}
              b: {type: object, additionalProperties: {x-kubernetes-preserve-unknown-fields: true}}
              c: {type: object, required: [x], properties: {x: {type: string, nullable: true}}}
              d: {type: object, required: [ghost]}
  - create: {metadata: {name: w1}, spec: {a: [1, a, [x], {}, null, true]}}
    only: [spec]
  - create: {metadata: {name: w2}, spec: {a: [{x: null}, null]}}
    only: [spec]
  - create: {metadata: {name: w3}, spec: {b: {a: null, b: [null]}}}
    only: [spec]
  - create: {metadata: {name: w4}, spec: {c: {x: null}}}
    only: [spec]
  - create: {metadata: {name: w5}, spec: {d: {ghost: 1}}}
    only: [spec]

- name: schemas-wrong-type-defaults
  steps:
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              a: {type: string, properties: {p: {type: string, default: d}}}
              b: {type: array, x-kubernetes-list-type: set, items: {type: object, x-kubernetes-map-type: atomic, properties: {p: {type: string, default: d}}}}
              c: {type: object, nullable: true, default: {}, properties: {p: {type: number, default: 1.5}}}
              d: {type: object, minProperties: 1, properties: {p: {type: boolean, default: false}}}
  - create: {metadata: {name: w1}, spec: {a: {}}}
    only: [spec]
  - create: {metadata: {name: w2}, spec: {b: [{}, {p: d}]}}
    only: [spec]
  - create: {metadata: {name: w3}, spec: {c: null, d: {}}}
    only: [spec]
  - create: {metadata: {name: w4}, spec: {b: {p: x}}}
    only: [spec]

- name: schemas-ratchet-keys
  steps:
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              a: {type: array, items: {type: object, properties: {k: {type: string}, v: {type: integer}}}}
              note: {type: string}
  - create: {metadata: {name: w}, spec: {a: [{k: a, v: 1}, {k: a, v: 2}, {v: 3}]}}
    only: [spec]
  - crd:
      schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              a: {type: array, items: {type: object, required: [k], properties: {k: {type: string}, v: {type: integer, maximum: 0}}}, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [k]}
              note: {type: string}
  - patch: $W/w
    body: {spec: {note: x}}
    only: [spec, status]
  - patch: $W/w
    body: {spec: {a: [{k: a, v: 2}]}}
    only: [spec, status]
  - patch: $W/w
    body: {spec: {a: [{v: 3}]}}
    only: [spec, status]
  - patch: $W/w
    body: {spec: {a: [{k: a, v: 1}]}}
    only: [spec, status]

- name: schemas-status-ratchet
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {a: {type: integer}}}, status: {type: object, properties: {a: {type: integer}, b: {type: integer}}}}}, version: {subresources: {status: {}}}}
  - create: {metadata: {name: w}, spec: {a: 1}}
    only: [spec]
  - patch: $W/w/status
    body: {status: {a: 1}}
    only: [spec, status]
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {a: {type: integer, maximum: 0}}}, status: {type: object, required: [b], properties: {a: {type: integer}, b: {type: integer}}}}}, version: {subresources: {status: {}}}}
  - patch: $W/w/status
    body: {status: {a: 1}}
    only: [spec, status]
  - patch: $W/w/status
    body: {status: {a: 2}}
    only: [spec, status]
  - patch: $W/w
    body: {spec: {a: 0}}
    only: [spec, status]
  - patch: $W/w/status
    body: {status: null}
    only: [spec, status]

- name: probe-tightened-then-deleted
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {a: {type: string}, b: {type: string}}}}}}
  - create: {metadata: {finalizers: [example.com/f]}, spec: {a: long, b: x}}
    only: []
  - crd: {schema: {type: object, required: [top], x-kubernetes-validations: [{rule: "has(self.top)"}], properties: {top: {type: string}, spec: {type: object, properties: {a: {type: integer}, d: {type: string, default: d}}}}}}
  - get: $W/w
    after: 2
  - delete: $W/w
  - patch: $W/w
    body: {metadata: {finalizers: null}}
  - patch: $W/w
    body: {metadata: {finalizers: null}, top: x}

- name: probe-schema-reports
  steps:
  - crd: {schema: {type: object, properties: {spec: {type: object, properties: {en: {type: string, nullable: true, enum: [a]}, nd: {type: string, nullable: true, default: d}, q: {x-kubernetes-int-or-string: true, pattern: "^[0-9]+m?$", anyOf: [{type: integer}, {type: string}]}, l: {type: array, items: {type: string}}, ld: {type: array, items: {type: string, default: z}}, m: {type: object, additionalProperties: {type: string}}, t: {type: string, format: date-time}, i: {type: integer, format: int32}, f: {type: number, multipleOf: 0.01}, b: {type: string, format: byte}, metadata: {type: object}, tpl: {type: object, properties: {metadata: {type: object, properties: {labels: {type: object, additionalProperties: {type: string}}}}}}, d: {type: string, format: duration}, properties: {type: object, properties: {type: {type: string}, default: {type: string}}}}}}}}
  - create: {metadata: {name: a}}
    only: []
  - post: $W?dryRun=All
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {en: null}}
  - post: $W?dryRun=All
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {nd: null, ld: [null], m: {a: null}, t: null, metadata: {name: x}, tpl: {metadata: {creationTimestamp: null, name: p, labels: {a: b}}}, properties: {type: a, default: b}}}
  - post: $W?dryRun=All
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {q: 0.5, l: [null], t: "", i: 2147483648, f: 19.99, b: "", d: 1d}}
  - post: $W?dryRun=All
    body: {apiVersion: $GROUP/v1, kind: Widget, metadata: {name: w}, spec: {q: -1, t: "2020-01-01t00:00:00z", f: 0.07, b: "YQ", d: "1.5h"}}
  - post: $W?dryRun=All
    type: yaml
    raw: "apiVersion: $GROUP/v1\nkind: Widget\nmetadata: {name: w}\nspec: {t: 2020-01-01T00:00:00Z, m: {a: 2020-01-01, on: no}, i: 010}\n"
  - patch: $W/a
    type: json
    body: [{op: add, path: /spec/l/-, value: x}]
  - patch: $W/a
    type: json
    body: [{op: add, path: /metadata/annotations/a~1b, value: x}]
  - patch: $W/a
    type: json
    body: [{op: test, path: /metadata/finalizers, value: null}, {op: add, path: /metadata/finalizers, value: [example.com/f]}]
  - patch: $W/a
    type: json
    body: [{op: replace, path: /spec, value: {}}]
  - patch: $W/a
    type: json
    body: [{op: test, path: /spec/nd, value: d}]
