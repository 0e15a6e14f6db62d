package labelfile

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// carryComments copies the comments of a node, and of all within it, to their counterparts in a new document.
// Those that have none left stay close by, so that no comment is lost.
func carryComments(from, to *yaml.Node) {
	if from.Kind != to.Kind {
		to.LineComment = strings.Join(commentsIn(from), " ")
		return
	}
	to.HeadComment, to.LineComment, to.FootComment = from.HeadComment, from.LineComment, from.FootComment
	to.Style |= from.Style & yaml.FlowStyle
	olds, news := membersOf(from), membersOf(to)
	var strays []string
	for i, old := range olds {
		k := counterpart(olds, news, i)
		if k < 0 {
			for _, n := range old {
				strays = append(strays, commentsIn(n)...)
			}
			continue
		}
		for part, n := range old {
			carryComments(n, news[k][part])
		}
		news[k].settle()
	}
	if len(strays) > 0 && len(news) > 0 {
		first := news[0][0]
		first.HeadComment = strings.TrimSpace(strings.Join(append(strays, first.HeadComment), "\n"))
	}
}

// A member is a key with its value, or an item of a list.
type member []*yaml.Node

func membersOf(n *yaml.Node) (all []member) {
	size := 1
	if n.Kind == yaml.MappingNode {
		size = 2
	}
	for nodes := range slices.Chunk(n.Content, size) {
		all = append(all, nodes)
	}
	return all
}

// settle moves a comment off a value that takes several lines, where it would be written after them all.
func (m member) settle() {
	value := m[len(m)-1]
	if value.Content == nil || value.Style&yaml.FlowStyle != 0 || value.LineComment == "" {
		return
	}
	m[0].HeadComment = strings.TrimSpace(m[0].HeadComment + "\n" + value.LineComment)
	value.LineComment = ""
}

// counterpart returns the number of the new member that an old one has become, or -1.
func counterpart(olds, news []member, i int) int {
	old := olds[i]
	switch {
	case len(old) == 2:
		hasKey := func(key string) func(member) bool { return func(m member) bool { return m[0].Value == key } }
		if k := slices.IndexFunc(news, hasKey(old[0].Value)); k >= 0 {
			return k
		}
		wasRenamed := i < len(news) && old[1].Value == news[i][1].Value && !slices.ContainsFunc(olds, hasKey(news[i][0].Value))
		if wasRenamed {
			return i
		}
	case valueOf(old[0], "fields") != nil:
		key := "page" // an example is known by its page or, if that has only now been saved, by its url
		if valueOf(old[0], key) == nil {
			key = "url"
		}
		return slices.IndexFunc(news, func(m member) bool {
			was, is := valueOf(old[0], key), valueOf(m[0], key)
			return was != nil && is != nil && was.Value == is.Value
		})
	case i < len(news):
		return i
	}
	return -1
}

func valueOf(n *yaml.Node, key string) *yaml.Node {
	for _, m := range membersOf(n) {
		if len(m) == 2 && m[0].Value == key {
			return m[1]
		}
	}
	return nil
}

func commentsIn(n *yaml.Node) []string {
	comments := []string{n.HeadComment, n.LineComment}
	for _, inner := range n.Content {
		comments = append(comments, commentsIn(inner)...)
	}
	return slices.DeleteFunc(append(comments, n.FootComment), func(comment string) bool { return comment == "" })
}
