// Package hugepage backs the Go heap of a short-lived process with transparent huge pages.
package hugepage
