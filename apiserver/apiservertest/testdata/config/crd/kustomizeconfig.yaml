varReference:
- path: metadata/annotations
