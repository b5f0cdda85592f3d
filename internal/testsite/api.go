package testsite

import (
	"encoding/json"
	"net/http"
	"strconv"
	"time"
)

type order struct {
	ID       int    `json:"id"`
	Title    string `json:"title"`
	Invoiced bool   `json:"invoiced"`
	// invoiceTime is when its invoice will be ready.
	invoiceTime time.Time
}

// job has the id of its order.
type job struct {
	ID     int    `json:"id"`
	Status string `json:"status"`
}

type errorResponse struct {
	Error string `json:"error"`
}

func (s *Site) registerAPI(mux *http.ServeMux) {
	// The releases number their orders differently, as two databases would.
	firstOrderID := 100 * int(s.release+1)
	handle := func(pattern string, handler func(*http.Request, *order) (int, any)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			s.mutex.Lock()
			defer s.mutex.Unlock()
			var requested *order
			for _, o := range s.orders {
				o.Invoiced = !o.invoiceTime.IsZero() && time.Now().After(o.invoiceTime)
				if strconv.Itoa(o.ID) == r.PathValue("id") {
					requested = o
				}
			}
			var response any
			var status int
			switch {
			case r.Header.Get("Authorization") != "Bearer "+s.Token:
				status = http.StatusUnauthorized
				response = errorResponse{"no token"}
			case requested == nil && r.PathValue("id") != "":
				status = http.StatusNotFound
				response = errorResponse{"no such order"}
			default:
				status, response = handler(r, requested)
			}
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(response)
		})
	}
	handle("GET /api/orders", func(*http.Request, *order) (int, any) { return http.StatusOK, append([]*order{}, s.orders...) })
	handle("GET /api/orders/{id}", func(_ *http.Request, o *order) (int, any) { return http.StatusOK, o })
	handle("POST /api/orders", func(r *http.Request, _ *order) (int, any) {
		var body struct {
			Title string
			Gift  *bool
		}
		if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
			return http.StatusBadRequest, errorResponse{err.Error()}
		} else if body.Gift != nil && s.release == Stable {
			return http.StatusUnprocessableEntity, errorResponse{"unknown field gift"}
		}
		s.orders = append(s.orders, &order{ID: firstOrderID + len(s.orders), Title: body.Title})
		return http.StatusCreated, s.orders[len(s.orders)-1]
	})
	handle("POST /api/orders/{id}/invoice", func(_ *http.Request, o *order) (int, any) {
		o.invoiceTime = time.Now().Add(responseDelay)
		return http.StatusAccepted, job{o.ID, "running"}
	})
	handle("GET /api/jobs/{id}", func(_ *http.Request, o *order) (int, any) {
		if o.Invoiced {
			return http.StatusOK, job{o.ID, "done"}
		}
		return http.StatusOK, job{o.ID, "running"}
	})
}
