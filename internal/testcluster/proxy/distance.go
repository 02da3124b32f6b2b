package proxy

import (
	"bytes"
	"io"
	"net"
	"time"
)

// distantListener delays bytes rather than requests, so that TLS handshakes and
// watch events are as late as on a real network, and bandwidth is not limited.
type distantListener struct {
	net.Listener
	roundTrip time.Duration
}

func (l distantListener) Accept() (net.Conn, error) {
	client, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	near, far := net.Pipe()
	go relay(far, client, l.roundTrip/2)
	go relay(client, far, l.roundTrip/2)
	return near, nil
}

// relay copies from one connection to the other, each byte late by delay.
func relay(to io.WriteCloser, from io.Reader, delay time.Duration) {
	line := delayLine{make(chan packet, 1024), delay}
	go func() {
		_, _ = io.Copy(line, from) // However it ends, the connection is over.
		close(line.packets)
	}()
	defer to.Close()
	for p := range line.packets {
		time.Sleep(time.Until(p.due))
		_, _ = to.Write(p.data) // After a failure this only drains the line.
	}
}

type packet struct {
	data []byte
	due  time.Time
}

type delayLine struct {
	packets chan packet
	delay   time.Duration
}

func (l delayLine) Write(data []byte) (int, error) {
	l.packets <- packet{bytes.Clone(data), time.Now().Add(l.delay)}
	return len(data), nil
}
