package rewrite

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A place is a name inside one of the allowed folders. Reaching it through an
// os.Root keeps it there even if a folder is swapped for a symlink meanwhile.
type place struct {
	*os.Root
	name string
}

// locate finds the entry at a path. If that is a symlink, follow gives its target.
func (v Vault) locate(name string, follow bool) (place, error) {
	known, rest := filepath.Join(v.Root, filepath.FromSlash(name)), ""
	if !follow {
		known, rest = filepath.Dir(known), filepath.Base(known)
	}
	resolved, err := filepath.EvalSymlinks(known)
	for errors.Is(err, fs.ErrNotExist) && known != v.Root {
		known, rest = filepath.Dir(known), filepath.Join(filepath.Base(known), rest)
		resolved, err = filepath.EvalSymlinks(known)
	}
	if err != nil {
		return place{}, err
	}
	for _, allowed := range append([]string{v.Root}, v.Linked...) {
		if !filepath.IsAbs(allowed) {
			allowed = filepath.Join(v.Root, allowed)
		}
		allowed, err := filepath.EvalSymlinks(allowed)
		if err != nil {
			continue
		}
		if inside, err := filepath.Rel(allowed, filepath.Join(resolved, rest)); err == nil && filepath.IsLocal(inside) {
			root, err := os.OpenRoot(allowed)
			return place{root, inside}, err
		}
	}
	return place{}, ErrOutside
}

func (v Vault) at(name string, follow bool, do func(place) error) error {
	p, err := v.locate(name, follow)
	if err != nil {
		return err
	}
	defer p.Close()
	return do(p)
}

func (v Vault) lstat(name string) (info fs.FileInfo, err error) {
	err = v.at(name, false, func(p place) error {
		info, err = p.Lstat(p.name)
		return err
	})
	return info, err
}

func (v Vault) read(name string) (text string, err error) {
	err = v.at(name, true, func(p place) error {
		if info, err := p.Stat(p.name); err == nil && !info.Mode().IsRegular() {
			return ErrChanged
		}
		data, err := p.ReadFile(p.name)
		text = string(data)
		return err
	})
	return text, err
}

// overwrite writes over the old text before it cuts off the rest, so that a
// full disk cannot take the room that a rollback needs.
func (v Vault) overwrite(name, text string) error {
	return v.at(name, true, func(p place) error {
		file, err := p.OpenFile(p.name, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return cmp.Or(v.fill(file, text), file.Close())
	})
}

func (v Vault) create(name, text string, mode fs.FileMode) error {
	return v.at(name, false, func(p place) error {
		if err := p.MkdirAll(filepath.Dir(p.name), 0o777); err != nil {
			return err
		}
		file, err := p.OpenFile(p.name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, cmp.Or(mode, 0o666))
		if err != nil {
			return err
		}
		if mode != 0 {
			_ = file.Chmod(mode) // undoes the umask; some file systems have no modes
		}
		return cmp.Or(v.fill(file, text), file.Close())
	})
}

// fill writes in two halves, so that tests can stop it in the middle.
func (v Vault) fill(file *os.File, text string) error {
	for _, half := range []string{text[:len(text)/2], text[len(text)/2:]} {
		if _, err := file.WriteString(half); err != nil {
			return err
		}
		if err := v.mayFail(); err != nil {
			return err
		}
	}
	return file.Truncate(int64(len(text)))
}

func (v Vault) remove(name string) error {
	return v.at(name, false, func(p place) error { return p.Remove(p.name) })
}

func (v Vault) rename(from, to string) error {
	err := v.at(from, false, func(source place) error {
		return v.at(to, false, func(target place) error {
			if err := target.MkdirAll(filepath.Dir(target.name), 0o777); err != nil {
				return err
			}
			return renameToFree(source, target)
		})
	})
	if errors.Is(err, fs.ErrExist) {
		return ErrExists
	}
	return err
}

func (v Vault) makeFolder(name string) error {
	return v.at(name, false, func(p place) error { return p.MkdirAll(p.name, 0o777) })
}

func (v Vault) removeIfEmpty(folder string) {
	if info, err := v.lstat(folder); err == nil && info.IsDir() {
		_ = v.remove(folder) // fails on a folder that holds something
	}
}

// flush puts a file's text on the disk, if the file is still at that path.
func (v Vault) flush(name string) {
	_ = v.at(name, true, func(p place) error {
		file, err := p.OpenFile(p.name, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		defer file.Close()
		return file.Sync()
	})
}
