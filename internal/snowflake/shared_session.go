package snowflake

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"sync/atomic"

	"github.com/snowflakedb/gosnowflake/v2"
	"golang.org/x/sync/semaphore"

	"terraform-provider-inferred/internal/startup"
)

// driverConn is what we use of the driver's connection.
type driverConn interface {
	driver.Conn
	driver.QueryerContext
	gosnowflake.SnowflakeConnection
}

// sharedSession lets one login serve the whole pool, so that a person is asked only once.
// The driver's token cache cannot promise that: accounts forbid it by default, and on a Mac
// it needs cgo. Connections take turns, so that each behaves as if the session were its own.
// So a caller with an open transaction must not wait for a statement on another connection.
type sharedSession struct {
	conn driverConn

	statementTurn   *semaphore.Weighted // the driver's connection runs one statement at a time
	transactionTurn *semaphore.Weighted // or another connection's statement would join the transaction
	temporaryTurn   *semaphore.Weighted // or two connections' temporary objects could share a name

	// spoiled is set if a connection could not clean up, which may have left a transaction open.
	spoiled atomic.Pointer[error]
}

func newSharedSession(conn driver.Conn) (*sharedSession, error) {
	usable, ok := conn.(driverConn)
	if !ok {
		return nil, errors.Join(errors.ErrUnsupported, conn.Close())
	}
	return &sharedSession{
		conn:            usable,
		statementTurn:   semaphore.NewWeighted(1),
		transactionTurn: semaphore.NewWeighted(1),
		temporaryTurn:   semaphore.NewWeighted(1),
	}, nil
}

func (s *sharedSession) connect() *sharedConn {
	return &sharedConn{
		SnowflakeConnection: s.conn,
		session:             s,
		transaction:         turn{of: s.transactionTurn},
		temporary:           turn{of: s.temporaryTurn},
		temporaries:         map[string]bool{},
	}
}

func (s *sharedSession) query(ctx context.Context, statement string, args []driver.NamedValue) (driver.Rows, error) {
	if err := s.statementTurn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.statementTurn.Release(1)
	if cause := s.spoiled.Load(); cause != nil {
		return nil, fmt.Errorf("the Snowflake session cannot be used any more; run again: %w", *cause)
	}
	return s.conn.QueryContext(ctx, statement, args)
}

// turn is a lock that one connection may keep over several statements.
type turn struct {
	of   *semaphore.Weighted
	held bool
}

func (t *turn) take(ctx context.Context) error {
	if t.held {
		return nil
	}
	err := t.of.Acquire(ctx, 1)
	t.held = err == nil
	return err
}

func (t *turn) leave() {
	if t.held {
		t.of.Release(1)
		t.held = false
	}
}

// sharedConn is one of the pool's connections to a shared session.
type sharedConn struct {
	gosnowflake.SnowflakeConnection
	session *sharedSession

	transaction   turn
	inTransaction bool
	temporary     turn
	temporaries   map[string]bool // the statement that drops each
}

const kindAndName = `(FILE FORMAT|\w+) (?:IF (?:NOT )?EXISTS )?((?:"[^"]*"|[\w$.])+)`

var (
	createsTemporary = startup.Regexp(`^CREATE (?:OR REPLACE )?TEMP(?:ORARY)? ` + kindAndName)
	dropsObject      = startup.Regexp(`^DROP ` + kindAndName)
)

// dropFor returns the statement that drops the object which a pattern finds, if it finds one.
func dropFor(pattern *regexp.Regexp, statement string) string {
	if match := pattern.FindStringSubmatch(statement); match != nil {
		return "DROP " + match[1] + " IF EXISTS " + match[2]
	}
	return ""
}

func (c *sharedConn) QueryContext(ctx context.Context, statement string, args []driver.NamedValue) (driver.Rows, error) {
	if startsWith(statement, "SHOW", "DESCRIBE", "LIST", "PUT", "GET", "REMOVE") { // they neither join nor end a transaction
		return c.session.query(ctx, statement, args)
	}
	created := dropFor(createsTemporary(), statement)
	if created != "" {
		if err := c.temporary.take(ctx); err != nil {
			return nil, err
		}
	}
	if err := c.transaction.take(ctx); err != nil {
		return nil, err
	}
	rows, err := c.session.query(ctx, statement, args)
	switch {
	case startsWith(statement, "BEGIN", "START"): // one that seems to fail may have arrived
		c.inTransaction = true
	case err == nil && startsWith(statement, "COMMIT", "ROLLBACK"):
		c.inTransaction = false
	case err == nil && created != "":
		c.temporaries[created] = true
	default: // a second DROP could reach a permanent object that the temporary one hid
		delete(c.temporaries, dropFor(dropsObject(), statement))
	}
	if !c.inTransaction {
		c.transaction.leave()
	}
	return rows, err
}

// DownloadStream needs a turn only for its GET. The bytes come from cloud storage.
func (c *sharedConn) DownloadStream(ctx context.Context, stage, path string) (io.ReadCloser, error) {
	if err := c.session.statementTurn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer c.session.statementTurn.Release(1)
	return c.SnowflakeConnection.DownloadStream(ctx, stage, path)
}

// Close does what the end of a session would: it rolls back, and drops temporary objects.
func (c *sharedConn) Close() error {
	defer c.temporary.leave()
	defer c.transaction.leave()
	cleanup := slices.Sorted(maps.Keys(c.temporaries))
	if c.inTransaction {
		cleanup = slices.Insert(cleanup, 0, "ROLLBACK")
	}
	for _, statement := range cleanup {
		rows, err := c.QueryContext(context.Background(), statement, nil)
		if err != nil {
			err = translate(statement, err)
			c.session.spoiled.Store(&err)
			return err
		}
		_ = rows.Close() // they hold only a status
	}
	return nil
}

// Prepare and Begin would get past the turns. Statements are sent as text, BEGIN included.
func (*sharedConn) Prepare(string) (driver.Stmt, error) { return nil, errors.ErrUnsupported }
func (*sharedConn) Begin() (driver.Tx, error)           { return nil, errors.ErrUnsupported }
