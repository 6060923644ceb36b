package kubelet

// Annotate is the last step of making the first nodes.
var Annotate = annotate
