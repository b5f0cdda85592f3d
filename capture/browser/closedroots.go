package browser

import (
	"encoding/json"

	"redline/capture/site"
)

// domNode is a node of the DevTools protocol's DOM tree.
type domNode struct {
	BackendNodeID         int
	ShadowRootType        string
	Children, ShadowRoots []domNode
	ContentDocument       *domNode
}

func (n domNode) listClosedRoots() (ids []int) {
	if n.ShadowRootType == "closed" {
		ids = append(ids, n.BackendNodeID)
	}
	for _, child := range append(n.Children, n.ShadowRoots...) {
		ids = append(ids, child.listClosedRoots()...)
	}
	if n.ContentDocument != nil {
		ids = append(ids, n.ContentDocument.listClosedRoots()...)
	}
	return ids
}

// stopClosedRootMotion stops the animations in closed shadow roots that the HTML parser attached, which no script can reach.
func (t *tab) stopClosedRootMotion() error {
	if t.variant.Engine != site.Chromium {
		return nil
	}
	defer t.startWatchdog()()
	document, err := callDevTools[struct{ Root domNode }](t, "DOM.getDocument", map[string]any{"depth": -1, "pierce": true})
	if err != nil {
		return err
	}
	for _, id := range document.Root.listClosedRoots() {
		root, err := callDevTools[struct{ Object struct{ ObjectID string } }](t, "DOM.resolveNode", map[string]any{"backendNodeId": id})
		if err != nil {
			return err
		}
		call := map[string]any{"objectId": root.Object.ObjectID, "functionDeclaration": "function () { __redline.addClosedRoot(this) }"}
		if _, err := callDevTools[struct{}](t, "Runtime.callFunctionOn", call); err != nil {
			return err
		}
	}
	_, err = callDevTools[struct{}](t, "DOM.disable", map[string]any{})
	return err
}

func callDevTools[Reply any](t *tab, method string, parameters map[string]any) (reply Reply, err error) {
	devTools, err := t.openDevTools()
	if err != nil {
		return reply, err
	}
	value, err := devTools.Send(method, parameters)
	if err != nil {
		return reply, err
	}
	encoded, _ := json.Marshal(value) // it was decoded from JSON
	return reply, json.Unmarshal(encoded, &reply)
}
