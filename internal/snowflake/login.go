package snowflake

import (
	"cmp"
	"context"
	"crypto/tls"
	"database/sql/driver"
	"errors"
	"fmt"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/snowflakedb/gosnowflake/v2"

	"terraform-provider-inferred/internal/startup"
)

const (
	// outagePatience is how long to go on asking a server that says it is unavailable.
	outagePatience = 90 * time.Second
	// networkPatience is short, because a wrong host looks like a broken network.
	networkPatience = 3 * time.Second
	longestPause    = 16 * time.Second
)

// open logs in, and tries again after a failure that may pass.
func (l *login) open(ctx context.Context, wait waiter) (driver.Conn, error) {
	var waited time.Duration
	for pause := time.Second; ; pause = min(2*pause, longestPause) {
		conn, failure := l.attempt(ctx)
		switch {
		case failure == nil: // a first login turns the log on again if it finds an sf_client_config.json
			return conn, gosnowflake.GetLogger().SetLogLevel("off")
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case waited >= failure.patience():
			return nil, failure
		}
		wait(ctx, pause)
		waited += pause
	}
}

func (l *login) attempt(ctx context.Context) (driver.Conn, *loginError) {
	ctx, cancel := context.WithTimeout(ctx, l.timeout)
	defer cancel()
	var answers atomic.Int32
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotFirstResponseByte: func() { answers.Add(1) }})
	conn, err := gosnowflake.NewConnector(gosnowflake.SnowflakeDriver{}, l.config).Connect(ctx)
	if err == nil {
		return conn, nil
	}
	// The browser opens between two requests, so only a failure of the first has spared the person.
	failure := &loginError{login: l, cause: err, browserOpened: l.method.browser && answers.Load() > 1}
	if request, ok := errors.AsType[*url.Error](err); ok {
		failure.cause, failure.onNetwork = request.Err, true // without the long URL
	}
	return nil, failure
}

// loginError is a failed attempt at a login.
type loginError struct {
	login         *login
	cause         error
	onNetwork     bool
	browserOpened bool
}

func (e *loginError) Error() string {
	return fmt.Sprintf("%v at %s: %s", ErrConnect, cmp.Or(e.login.config.Host, e.login.config.Account), e.explain())
}

func (*loginError) Is(kind error) bool { return kind == ErrConnect }

// patience is how long it is worth trying again.
func (e *loginError) patience() time.Duration {
	switch {
	case e.browserOpened:
		return 0
	case e.outageStatus() != "":
		return max(outagePatience, e.login.timeout)
	case e.login.needsPerson(): // the request may have arrived, and sent a push or used up the passcode
		return 0
	case e.refused(), e.timedOut(), e.untrusted():
		return 0
	default:
		return networkPatience
	}
}

// The driver gives only this text for a status that it would retry: 408, 429 and 500 to 599.
var retriedStatus = startup.Regexp(`HTTP Status: (\d+)\. Hanging\?`)

func (e *loginError) outageStatus() string {
	if match := retriedStatus().FindStringSubmatch(e.cause.Error()); match != nil {
		return match[1]
	}
	return ""
}

func (e *loginError) untrusted() bool {
	_, ok := errors.AsType[*tls.CertificateVerificationError](e.cause)
	return ok
}

func (e *loginError) timedOut() bool { return errors.Is(e.cause, context.DeadlineExceeded) }

// refused reports whether Snowflake or an identity provider answered, and said no.
func (e *loginError) refused() bool { return !e.onNetwork && !e.timedOut() && e.outageStatus() == "" }

// explain says why the login failed and what to check.
func (e *loginError) explain() string {
	const checkAddress = "Check the account identifier (organization_name and account_name, or host), and any proxy or firewall."
	method := e.login.method
	if answer, ok := errors.AsType[*gosnowflake.SnowflakeError](e.cause); ok {
		advice := e.login.adviceOnRefusal()
		if answer.Number >= 260000 && answer.Number < 270000 { // the driver's own: no account answered
			advice = checkAddress
		}
		return fmt.Sprintf("%s (Snowflake error %06d)\n%s", messageOf(answer), answer.Number, advice)
	}
	switch {
	case e.outageStatus() != "":
		return fmt.Sprintf("the service is unavailable (HTTP %s)\nTry again later. If status.snowflake.com shows no outage, check any proxy.", e.outageStatus())
	case e.untrusted():
		return fmt.Sprintf("%v\nCheck the host name. Behind a proxy with its own certificate authority, set ca_bundle.", e.cause)
	case e.timedOut():
		return fmt.Sprintf("no answer within %v\n%s login_timeout allows longer.", e.login.timeout, checkAddress)
	case e.onNetwork:
		return fmt.Sprintf("%v\n%s", e.cause, checkAddress)
	default:
		return fmt.Sprintf("%v\n%s With %s, check also %s.", e.cause, checkAddress, method.name, method.check)
	}
}

func (l *login) adviceOnRefusal() string {
	advice := fmt.Sprintf("The login used %s. Check %s. Check also that the user has the role.", l.method.name, l.method.check)
	if l.config.Passcode != "" {
		advice += "\nA passcode works once, and terraform apply logs in to plan and again to apply: save the plan with -out, and apply it with a new passcode."
	}
	return advice
}
