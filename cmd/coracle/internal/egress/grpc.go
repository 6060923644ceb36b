package egress

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	wire "sigs.k8s.io/apiserver-network-proxy/konnectivity-client/proto/client"
)

// closeTimeout is how long the proxy has to confirm that a tunnel is closed.
const closeTimeout = 5 * time.Second

// A konnectivity server opens tunnels over gRPC, at a Unix socket. Each tunnel has a connection of its own.
//
// Only the messages come from the Konnectivity project. The connections of its client have no deadlines,
// and can lose the first bytes of a server that speaks first, as etcd does.
type konnectivity struct{ socket string }

func (k konnectivity) open(ctx context.Context, target string) (net.Conn, error) {
	client, err := grpc.NewClient("passthrough:///localhost", grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", k.socket)
		}))
	if err != nil {
		return nil, err
	}
	t := &tunnel{end: func() { _ = client.Close() }}
	stop := context.AfterFunc(ctx, t.end)
	err = t.connect(wire.NewProxyServiceClient(client), target)
	if !stop() {
		err = ctx.Err()
	}
	if err != nil {
		t.end()
		return nil, err
	}
	t.Conn, t.far = net.Pipe()
	go t.send()
	go t.receive()
	return t, nil
}

// A tunnel is one end of a pipe, whose far end is copied to and from the proxy's stream.
type tunnel struct {
	net.Conn
	far    net.Conn
	stream wire.ProxyService_ProxyClient
	id     int64
	// end breaks the stream. It may be called again.
	end func()
}

func (t *tunnel) connect(service wire.ProxyServiceClient, target string) (err error) {
	if t.stream, err = service.Proxy(context.Background()); err != nil {
		return err
	}
	request := &wire.DialRequest{Protocol: "tcp", Address: target, Random: rand.Int64()}
	_ = t.stream.Send(&wire.Packet{Type: wire.PacketType_DIAL_REQ, Payload: &wire.Packet_DialRequest{DialRequest: request}}) // Recv has the cause
	reply, err := t.stream.Recv()
	switch {
	case err != nil:
		return err
	case reply.GetType() != wire.PacketType_DIAL_RSP:
		return fmt.Errorf("it answered with %s", reply.GetType())
	case reply.GetDialResponse().GetError() != "":
		return errors.New(reply.GetDialResponse().GetError())
	}
	t.id = reply.GetDialResponse().GetConnectID()
	return nil
}

// send passes on what is written to the tunnel, and then asks the proxy to close it.
func (t *tunnel) send() {
	buffer := make([]byte, 32<<10)
	for {
		n, err := t.far.Read(buffer)
		if err != nil {
			break
		}
		data := &wire.Data{ConnectID: t.id, Data: bytes.Clone(buffer[:n])} // gRPC may keep a message
		if n > 0 && t.stream.Send(&wire.Packet{Type: wire.PacketType_DATA, Payload: &wire.Packet_Data{Data: data}}) != nil {
			return // receive meets the same failure
		}
	}
	request := &wire.CloseRequest{ConnectID: t.id}
	_ = t.stream.Send(&wire.Packet{Type: wire.PacketType_CLOSE_REQ, Payload: &wire.Packet_CloseRequest{CloseRequest: request}}) // it may be closed already
}

// receive passes on what the proxy sends, until the proxy closes the tunnel or the stream breaks.
func (t *tunnel) receive() {
	defer t.end()
	defer func() { _ = t.far.Close() }()
	for {
		packet, err := t.stream.Recv()
		if err != nil || packet.GetType() == wire.PacketType_CLOSE_RSP {
			return
		}
		if data := packet.GetData().GetData(); len(data) > 0 {
			_, _ = t.far.Write(data) // it fails only after Close, when the data is not wanted
		}
	}
}

// Close lets what has been written reach the proxy, but does not wait for that.
func (t *tunnel) Close() error {
	time.AfterFunc(closeTimeout, t.end)
	return t.Conn.Close()
}
