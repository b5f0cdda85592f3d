package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"redline/internal/fileretry"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

const (
	// fileGrowthStep is the number of bytes by which the file grows. bbolt's default is 16 MB.
	fileGrowthStep = 256 << 10
	// damagedPrefix starts the name of a database that was quarantined.
	damagedPrefix = DatabaseFile + ".damaged-"
)

var errDamaged = errors.New("damaged")

// Tx is a transaction. Values that its methods return stay valid after it ends. Their first failure ends
// the transaction with that error, so they return none themselves.
type Tx struct {
	bolt *bbolt.Tx
	err  error
	// pendingPuts holds, by table and key, the records that have not been flushed to bbolt yet.
	pendingPuts map[string]map[string][]byte
	// mappedBytes estimates how much of the file has been made resident since its pages were last released.
	mappedBytes int
}

// countRead returns raw, a record in the mapped file. It keeps a long transaction from making all of that resident.
func (tx *Tx) countRead(raw []byte) []byte {
	// A page fault also maps the neighbouring pages.
	const faultSize, maxMappedBytes = 64 << 10, 8 << 20
	tx.mappedBytes += len(raw) + faultSize
	if tx.mappedBytes > maxMappedBytes {
		tx.mappedBytes = 0
		releaseMappedPages(tx.bolt)
	}
	return raw
}

func (tx *Tx) recordError(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// View reads the database. A project that has none reads as empty.
func (s *Store) View(read func(*Tx)) error { return s.runReadTransaction(openForRead, read) }

// openMode selects the kind of transaction.
type openMode int

const (
	openForRead openMode = iota
	// openForVerify validates every page and record before reading.
	openForVerify
	openForWrite
)

func (s *Store) runReadTransaction(mode openMode, read func(*Tx)) error {
	if !s.hasDatabase() {
		read(&Tx{})
		return nil
	}
	runRead := func() error { return s.runTransaction(mode, read) }
	err := s.withDamageRecovery(shared, runRead)
	if !errors.Is(err, errNeedsMigration) {
		return err
	}
	if err := s.Update(func(*Tx) {}); err != nil {
		return fmt.Errorf("cannot migrate the database to format %d: %w", databaseFormat, err)
	}
	return s.withDamageRecovery(shared, runRead)
}

// Update changes the database, all or nothing.
func (s *Store) Update(write func(*Tx)) error {
	if err := s.ensureLocalDirectory(); err != nil {
		return err
	}
	return s.withDamageRecovery(exclusive, func() error { return s.runTransaction(openForWrite, write) })
}

func (s *Store) hasDatabase() bool {
	info, err := os.Stat(s.Abs(DatabaseFile))
	return err == nil && info.Size() > 0 || err != nil && !errors.Is(err, fs.ErrNotExist)
}

// withDamageRecovery runs work under the database's lock. If work finds damage, it
// quarantines the database and runs work again on a new one.
func (s *Store) withDamageRecovery(mode lockMode, work func() error) error {
	var openedFile fs.FileInfo
	err := s.withDatabaseLock(mode, func() error {
		openedFile, _ = os.Stat(s.Abs(DatabaseFile))
		return work()
	})
	if errors.Is(err, errDamaged) {
		err = s.withDatabaseLock(exclusive, func() error {
			if err := s.quarantineDatabase(openedFile); err != nil {
				return err
			}
			return work()
		})
	}
	return err
}

func (s *Store) withDatabaseLock(mode lockMode, work func() error) error {
	inProcess := s.databaseMutex.RLocker()
	if mode == exclusive {
		inProcess = &s.databaseMutex
	}
	inProcess.Lock()
	defer inProcess.Unlock()
	release, err := s.acquireLock(databaseLock, mode, lockTimeout)
	if err != nil {
		return err
	}
	defer release()
	if err := work(); err != nil {
		return fmt.Errorf("%s: %w", DatabaseFile, unwrapAll(err))
	}
	return nil
}

// runTransaction opens the database for one transaction, because an open one locks other processes out.
func (s *Store) runTransaction(mode openMode, work func(*Tx)) (err error) {
	// bbolt panics, or reads outside its map, on a page that was damaged after validation.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	var file *os.File
	defer func() {
		if failure := recover(); failure != nil {
			if _, fault := failure.(interface{ Addr() uintptr }); !fault && !isPanicFromBolt() {
				panic(failure)
			}
			_ = file.Close() // releases the lock if Open itself panicked
			err = errDamaged
		}
	}()
	isNew := !s.hasDatabase()
	if isNew && mode != openForWrite {
		work(&Tx{})
		return nil
	}
	if mode == openForVerify {
		s.validation.invalidate()
	}
	if !isNew {
		if err := s.validation.validate(s.Abs(DatabaseFile)); err != nil {
			return err
		}
	}
	db, err := bbolt.Open(s.Abs(DatabaseFile), 0o666, &bbolt.Options{
		Timeout: lockTimeout, ReadOnly: mode != openForWrite, FreelistType: bbolt.FreelistMapType, NoStatistics: true,
		InitialMmapSize: s.selectMappingSize(mode),
		OpenFile: func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
			file, err = os.OpenFile(name, flag, mode)
			return file, err
		},
	})
	if err != nil && isNew {
		_ = os.Remove(s.Abs(DatabaseFile)) // a partial file on a full disk would later be reported as damaged
		return err
	}
	if errors.Is(err, bolterrors.ErrInvalid) || errors.Is(err, bolterrors.ErrChecksum) || errors.Is(err, bolterrors.ErrVersionMismatch) {
		return errDamaged
	}
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	db.AllocSize = fileGrowthStep
	begin := db.View
	if mode == openForWrite {
		begin = db.Update
	}
	err = begin(func(bolt *bbolt.Tx) error {
		tx := &Tx{bolt: bolt, pendingPuts: map[string]map[string][]byte{}}
		if err := tx.ensureFormat(); err != nil {
			return err
		}
		if mode == openForVerify {
			tx.validateRecords()
		}
		if tx.err == nil {
			work(tx)
			tx.flushAll()
		}
		return tx.err
	})
	if err == nil && mode == openForWrite {
		s.validation.recordWrite(s.Abs(DatabaseFile))
	}
	return err
}

// selectMappingSize reserves address space for a write, because bbolt copies every modified page to the heap
// when it must enlarge its mapping. On Windows a mapping would enlarge the file too.
func (s *Store) selectMappingSize(mode openMode) int {
	info, err := os.Stat(s.Abs(DatabaseFile))
	if err != nil || mode != openForWrite || runtime.GOOS == "windows" {
		return 0
	}
	return 2 * int(info.Size())
}

// isPanicFromBolt reports, during a panic, whether it began in bbolt rather than in Redline.
func isPanicFromBolt() bool {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasPrefix(frame.Function, "go.etcd.io/bbolt") {
			return true
		} else if strings.HasPrefix(frame.Function, "redline/") {
			return false
		}
	}
	return false
}

// ListQuarantinedDatabases lists the databases that have been quarantined.
func (s *Store) ListQuarantinedDatabases() []string {
	files, _ := fs.Glob(os.DirFS(s.root), damagedPrefix+"*") // fails only for a bad pattern
	return files
}

// quarantineDatabase renames a damaged database, unless another process already has.
func (s *Store) quarantineDatabase(damaged fs.FileInfo) error {
	if now, _ := os.Stat(s.Abs(DatabaseFile)); !os.SameFile(now, damaged) {
		return nil
	}
	quarantinePath := damagedPrefix + time.Now().Format("20060102-150405.000")
	if err := fileretry.Rename(s.Abs(DatabaseFile), s.Abs(quarantinePath)); err != nil {
		return err
	}
	s.warn("%s was damaged, and is now %s. Baselines and seals are safe; runs and undo start afresh.", DatabaseFile, quarantinePath)
	return nil
}
