package record

// BaselineVersion is one entry in a baseline's history. An empty Hash is the baseline's removal.
type BaselineVersion struct {
	Image
	Attribution
	Action Action `json:"action"`
	Note   string `json:"note,omitempty"`
}

// ExternalBaseline is the file from which another tool reads a shot's baseline.
type ExternalBaseline struct {
	Tool string `json:"tool"`
	Path string `json:"path"`
}
