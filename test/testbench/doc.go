// Package testbench measures apiservertest beside envtest and controller-runtime's fake client.
// Each benchmark runs both sides, and reports their times and the ratio.
package testbench
