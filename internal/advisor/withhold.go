package advisor

import (
	"slices"

	"redline/internal/project"
	"redline/internal/record"
	"redline/internal/secret"
	"redline/internal/shot"
)

// explainWithholding returns why an image of a shot must not be sent to the model, or "". The image is
// known not to show absentSecrets.
func (a *Advisor) explainWithholding(name shot.Name, image record.Image, absentSecrets []string) string {
	if !a.options.Session.model.Info().Vision {
		return "the model has no vision"
	}
	settings := a.snapshot.Config
	assertedSecrets := secret.FindNames(settings.ListAssertions(name)...)
	hasUncheckedSecret := slices.ContainsFunc(append(settings.Site.SecretNames(), assertedSecrets...), func(name string) bool {
		return !slices.Contains(absentSecrets, name)
	})
	content, hasContent := project.LoadPageContent(a.snapshot.Store, image)
	// The text is searched too, for a secret that was configured only after the capture.
	if content.ShowsSecret || a.loadSecrets().FoundIn(content.Text) {
		return image.Path + " shows a secret"
	}
	if !hasContent && hasUncheckedSecret {
		return image.Path + " may show a secret, since Redline's browser has not looked for one in it"
	}
	for _, name := range assertedSecrets {
		if _, err := secret.LookupValue(name); err != nil {
			return "it may show a secret, since " + err.Error()
		}
	}
	return ""
}
