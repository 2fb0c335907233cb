module github.com/runnel-sql/runnel

go 1.26

require github.com/agnivade/levenshtein v1.2.2
