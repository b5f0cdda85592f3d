package config

import (
	"go.yaml.in/yaml/v3"

	"redline/capture/site"
)

// SetSite writes the URL or directory of profile, and each of its pages with its first route.
// It disables crawling if the crawl limit is 0.
func (e *Editor) SetSite(profile site.Profile) {
	mapping := e.ensureSiteMapping()
	setOrRemoveString(mapping, "url", profile.URL)
	setOrRemoveString(mapping, "folder", profile.Directory)
	if profile.Crawl.Limit == 0 {
		disableCrawl(mapping)
	}
	for _, page := range profile.Pages {
		pages := ensureValue(mapping, "pages", yaml.MappingNode)
		setOrRemoveString(pages, string(page.Name), page.Routes[0])
	}
}

func (e *Editor) ensureSiteMapping() *yaml.Node {
	root := e.root()
	isNew := findKeyIndex(root, siteKey) < 0
	mapping := ensureValue(root, siteKey, yaml.MappingNode)
	if isNew {
		index := findKeyIndex(root, siteKey)
		comment := "# What `redline capture` takes screenshots of."
		if index > 0 {
			comment = "\n" + comment
		}
		root.Content[index].HeadComment = comment
	}
	if mapping.Kind == yaml.ScalarNode {
		*mapping = yaml.Node{Kind: yaml.MappingNode} // replaces the short form, which is only a URL
	}
	return mapping
}

// setOrRemoveString assigns value to key, or removes key if value is empty.
func setOrRemoveString(mapping *yaml.Node, key, value string) {
	if value == "" {
		removeKey(mapping, key)
		return
	}
	node := ensureValue(mapping, key, yaml.ScalarNode)
	node.Tag = stringTag
	node.Value = value
}

func disableCrawl(siteMapping *yaml.Node) {
	crawl := ensureValue(siteMapping, "crawl", yaml.ScalarNode)
	if crawl.Kind == yaml.MappingNode {
		setPlainScalar(ensureValue(crawl, "limit", yaml.ScalarNode), "0")
	} else {
		setPlainScalar(crawl, "false")
	}
}
